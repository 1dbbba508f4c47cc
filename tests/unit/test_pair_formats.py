import gzip
import io
import json
import re
import tarfile
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents import open_document, open_table, tmx, zipped
from parlata.config.texts import Layout
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.archives import unpack
from parlata.sources.formats.messages import as_shown
from parlata.sources.mending import mended
from parlata.sources.parallel import read_entries
from support import shared

ROWS = [["Pani & vinu, pi favuri.", "Bread & wine, please."], ["Pirchì è ccà?", "Why is he here?"]]
XML = [[escape(text) for text in row] for row in ROWS]
RECORDS = [{"id": n, "translation": {"en": b, "scn": a}} for n, (a, b) in enumerate(ROWS)]
REPEATED = open_table([["x"] * 20]).replace("-row>", '-row table:number-rows-repeated="1000000">', 1)
MOSES = {
    "Books.en-scn.scn": "\n".join(a for a, _ in ROWS),
    "Books.en-scn.en": "\n".join(b for _, b in ROWS),
}


def read(*paths, languages=("scn", "eng"), notes=None, **layout):
    entries = read_entries(paths, [], languages, Layout(**layout), notes or Notes())
    return [[text for versions in entry.versions for text in versions] for entry in entries]


def xliff(units, languages='source-language="en" target-language="scn"'):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f"<file {languages}><body>{''.join(units)}</body></file></xliff>"
    )


def unit(text, source, target="", attributes=""):
    return f"<trans-unit {attributes}><source>{source}</source><target {target}>{text}</target></trans-unit>"


def po(body, header="Language: scn"):
    return f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n{header}\\n"\n\n{body}'


def tarred(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


SAVED = {
    "a.tmx": tmx(XML),
    "turned.TMX": tmx([[b, "", a] for a, b in XML], ("EN_us", "it", "scn-Latn")),
    "wide.tmx": tmx(XML).encode("utf-16"),
    "a.tmx.gz": gzip.compress(tmx(XML).encode()),
    "a.xlf": xliff(unit(*row) for row in XML),
    "xcode.xliff": xliff((unit(*row) for row in XML), 'source-language="en"'),
    "two.xlf": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="scn" trgLang="en"><file><unit>'
    + "".join(f"<segment><source>{a}</source><target>{b}</target></segment>" for a, b in XML)
    + "</unit></file></xliff>",
    "a.po": po("".join(f'msgid "{b}"\nmsgstr "{a}"\n\n' for a, b in ROWS)),
    "latin.po": po("".join(f'msgid "{b}"\nmsgstr "{a}"\n\n' for a, b in ROWS))
    .replace("UTF-8", "ISO-8859-1")
    .encode("latin-1"),
    "tagged.jsonl": "\n".join(
        json.dumps({"scn": f"<p>{a}</p>", "en": b.replace(" ", "<br>")}) for a, b in ROWS
    ),
    "mixed.po": po("".join(f'msgid "{b}"\r\nmsgstr "{a}"\r\r' for a, b in ROWS)),
    "a.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\n".join(json.dumps({"sentence_scn_Latn": a, "sentence_eng_Latn": b}) for a, b in ROWS),
    "array.json": json.dumps(RECORDS, indent=2),
    "variable.jsonl": "\n".join(
        json.dumps({"translation": {"language": ["scn", "en"], "translation": row}}) for row in ROWS
    ),
    "directions.jsonl": "\n".join(
        json.dumps({"src_lang": a, "src": x, "tgt_lang": b, "tgt_text": y})
        for (a, b), (x, y) in [(("scn", "en"), ROWS[0]), (("en", "scn"), ROWS[1][::-1])]
    ),
    "named.zip": lambda path: zipped(
        path, dict(zip(["tales_scn.txt", "tales-en.txt"], MOSES.values(), strict=True))
    ),
    "a.parquet": lambda path: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), path),
    "a.ods": lambda path: open_document(path, "spreadsheet", open_table([["scn", "eng"], *ROWS])),
    "en-scn.txt.zip": lambda path: zipped(path, MOSES | {"__MACOSX/._Books.en-scn.en": "\0"}),
    "flores.tar.gz": lambda path: tarred(
        path, dict(zip(["../dev/scn_Latn.dev", "../dev/eng_Latn.dev"], MOSES.values(), strict=True))
    ),
}


def saved(folder, name, content=None):
    content = SAVED[name] if content is None else content
    if callable(content):
        content(folder / name)
    else:
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_pairs(tmp_path, name):
    assert read(saved(tmp_path, name)) == ROWS


@pytest.mark.parametrize("name", [name for name in SAVED if not name.endswith(".po")])
def test_a_file_that_was_cut_short_is_an_error_that_names_it(tmp_path, name):
    path = saved(tmp_path, name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    with pytest.raises(ParlataError, match=name):
        read(path)


@pytest.mark.parametrize("name", ["a.tmx", "a.xlf", "a.po", "a.jsonl", "en-scn.txt.zip"])
def test_english_is_never_taken_for_another_partner(tmp_path, name):
    with pytest.raises(ParlataError, match=name):
        read(saved(tmp_path, name), languages=("scn", "ita"))


@pytest.mark.parametrize("name", ["a.tmx", "a.xlf", "a.po", "en-scn.txt.zip"])
def test_a_variety_goes_by_the_tag_that_columns_gives(tmp_path, name):
    assert read(saved(tmp_path, name), languages=("calabrese", "eng"), columns={"calabrese": "scn"}) == ROWS


@given(st.lists(st.text("aè <>&\"'\n", min_size=1).map("x{}y".format), min_size=1, max_size=5))
def test_a_long_tmx_keeps_every_unit_in_order(tmp_path_factory, texts):
    rows = [
        [f"{n} {text}".replace("&", "& ").replace("<", "< "), str(n)] for n in range(150) for text in texts
    ]
    path = saved(tmp_path_factory.mktemp("tmx"), "a.tmx", tmx([map(escape, row) for row in rows]))
    assert read(path) == [[" ".join(a.split()), b] for a, b in rows]


def test_a_test_set_keeps_the_tags_that_a_source_loses(tmp_path):
    files = [[saved(tmp_path, name, "<b>Ciau</b>, Maria.")] for name in ("a.scn", "a.eng")]
    source, test_set = (
        next(read_entries(*files, ("scn", "eng"), Layout(), Notes(), is_test_set)).versions[0]
        for is_test_set in (False, True)
    )
    assert (source, test_set) == (["Ciau, Maria."], ["<b>Ciau</b>, Maria."])


def test_cells_that_give_each_text_s_language_are_no_header(tmp_path):
    rows = [["from", "to", "source", "target"], *(["scn", "eng", *row] for row in ROWS)]
    path = saved(tmp_path, "a.tsv", "\n".join(map("\t".join, rows)))
    with pytest.raises(ParlataError, match="cannot tell which column"):
        read(path)
    assert read(path, columns={"scn": "source", "eng": "target"}) == ROWS


def test_inline_codes_are_dropped_and_their_text_is_kept(tmp_path):
    text = '<bpt i="1">&lt;b&gt;</bpt>Pani<ept i="1">&lt;/b&gt;</ept> <hi>e</hi><ph type="lb"/>vinu'
    notes = Notes()
    assert read(saved(tmp_path, "a.tmx", tmx([[text, "Bread"], ["Sulu"]])), notes=notes) == [
        ["Pani e vinu", "Bread"]
    ]
    assert notes.counts["rows"] == {"read": 1, "not_in_both_languages": 1}


def test_xliff_gives_only_finished_translations_and_its_marked_sentences(tmp_path):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    units = [
        unit("", "Empty"),
        unit("Copy", "Copy", 'state="new"'),
        unit("Forsi", "Maybe", 'state="needs-review-translation"'),
        unit("Logo", "Logo", attributes='translate="no"'),
        f"<trans-unit><source>Yes. No.</source><seg-source>{marks('Yes.', 'No.')}</seg-source>"
        f"<target>{marks('Sì.', 'Nò.')}</target><alt-trans><target>Boh</target></alt-trans></trans-unit>",
    ]
    notes = Notes()
    assert read(saved(tmp_path, "a.xlf", xliff(units)), notes=notes) == [["Sì.", "Yes."], ["Nò.", "No."]]
    assert notes.counts["rows"] == {"read": 2, "untranslated": 3, "fuzzy": 1}


def test_po_plurals_follow_the_header_and_unfinished_entries_are_counted(tmp_path):
    body = (
        'msgctxt "menu"\nmsgid "_Open"\nmsgstr "_Grapi"\n\n#, fuzzy\nmsgid "Close"\nmsgstr "Grapi"\n\n'
        'msgid "Quit"\nmsgstr ""\n\nmsgid "translator-credits"\nmsgstr "X"\n\n'
        'msgid "%d day"\nmsgid_plural "%d days"\n'
        'msgstr[0] "nuddu"\nmsgstr[1] "%d jornu"\nmsgstr[2] "un paru"\nmsgstr[3] "%d jorna"\n\n'
        '#~ msgid "Old"\n#~ msgstr "Vecchiu"\n'
    )
    header = "Language: scn\\nPlural-Forms: nplurals=4; plural=n<3 ? n : 3;"
    notes = Notes()
    assert read(saved(tmp_path, "a.po", po(body, header)), notes=notes) == [
        ["Grapi", "Open"],
        ["%d jornu", "%d day"],
        ["%d jorna", "%d days"],
    ]
    assert notes.counts["rows"] == {"read": 3, "fuzzy": 1, "untranslated": 1, "credits": 1, "obsolete": 1}


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (("Mo_ve to Trash", "Sposte te Sco_vacere"), ("Move to Trash", "Sposte te Scovacere")),
        (("Save & &Quit", "保存(&Q)"), ("Save & Quit", "保存")),
        (("~Open", "A~pri"), ("Open", "Apri")),
        (('See <link xref="a">the <b>map</b></link>', "Vidi<br/>ccà"), ("See the map", "Vidi ccà")),
        (("Set user_id", "Metti user_id"), None),
        (("where column_name is:", "dove nome_colonna è:"), None),
        (("Too many N_RBRACs", "Solo -X 32_64"), None),
        (("Show hi_dden files", "Nuova fi_nestra"), ("Show hidden files", "Nuova finestra")),
        (("_bold", "gra_ssetto"), ("bold", "grassetto")),
        (("C_reate", "C_rea"), ("Create", "Crea")),
        (("<a %(link)s>Go</a>", "<a href=%s>Va"), ("Go", "Va")),
        (("See <https://example.org/>", "Vidi <a.b@example.org>"), None),
        (("If a<b and c=d then d>a", "<from> a <to>"), None),
        (("R&D at ~5 km", "R&S a ~5 km"), None),
        (("Run -Xmx<size> if a < b", "Usa %s_tmp"), None),
    ],
)
def test_a_message_is_given_as_its_user_sees_it(given, shown):
    assert as_shown(*given, Notes()) == (shown or given)


@pytest.mark.parametrize(
    ("text", "right", "counted"),
    [
        ("L&apos;acqua &#232; &amp;quot;bona&quot;", 'L\'acqua è "bona"', "HTML entities"),
        ("PerchÃ© la cittÃ\xa0 Ã¨ vuota", "Perché la città è vuota", "mojibake"),
        ("Â sira câ\x80\x99Ã¨ friddu", "Â sira c’è friddu", "mojibake"),
        ("ÐŸÑ€Ð¸Ð²ÐµÑ‚", "Привет", "mojibake"),
        ("Â fini dissi: «Sì…» ﬁ AT&T", "Â fini dissi: «Sì…» ﬁ AT&T", None),
        ("IRMÃ E MÃE，好", "IRMÃ E MÃE，好", None),
    ],
)
def test_entities_and_mojibake_are_mended_and_counted(text, right, counted):
    notes = Notes()
    assert mended(text, notes) == right
    assert notes.counts["texts mended"] == ({counted: 1} if counted else {})


def test_every_file_of_a_folder_is_read_or_named(tmp_path):
    others = {"photo.jpg": b"\xff\xd8\0", "notes.txt": "To do", "br.po": po("", "Language: br"), "a.odt": "x"}
    files = [saved(tmp_path, name) for name in ("a.tmx", "a.ods")]
    files += [saved(tmp_path, name, content) for name, content in others.items()]
    files.append(zipped(tmp_path / "opus.zip", MOSES | {"README": "OPUS", "Books.en-scn.ids": "1\n2"}))
    notes = Notes()
    assert read(*files, notes=notes) == ROWS * 3
    for name in (*others, "opus.zip/README", "opus.zip/Books.en-scn.ids"):
        assert sum(str(tmp_path / name) in warning for warning in notes.warnings) == 1
    assert notes.counts["files"] == {"read": 4, "left_out": 6}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "a format that is not known"),
        ("a.rtf", "{\\rtf1 scn,eng}", "a format that is not known"),
        ("a.docx", "", r"a format \(DOCX\) that is not read here"),
        ("a.tmx", tmx([["<hi>" * 300 + "</hi>" * 300, "b"]]), "past the limits"),
        (
            "a.tmx",
            '<!DOCTYPE tmx [<!ENTITY e0 "ha">'
            + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
            + "]><tmx><tu>&e9;</tu></tmx>",
            "past the limits",
        ),
        ("a.jsonl", '{"a":' * 50 + "1" + "}" * 50, "more than 20 levels"),
        ("a.jsonl", '{"a":' * 50_000, "is not JSON"),
        ("a.zip", lambda path: zipped(path, {"a.tsv": bytes(51_000_000)}), "more than 200 times its size"),
        ("a.ods", lambda path: zipped(path, {"content.xml": bytes(51_000_000)}), "more than 200 times"),
        ("a.ods", lambda path: open_document(path, "spreadsheet", REPEATED), "more than 10,000,000 cells"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_unknown_kinds_and_files_past_the_limits_are_refused_as_such(tmp_path, name, content, expected):
    with pytest.raises(ParlataError, match=f"{name}.*{expected}"):
        read(saved(tmp_path, name, content))


def test_xml_reads_no_other_file(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    declared = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><tmx '
    with pytest.raises(ParlataError, match="not well-formed"):
        read(saved(tmp_path, "a.tmx", tmx([["&x;", "b"]]).replace("<tmx ", declared)))


def test_archives_nest_two_deep(tmp_path):
    paths = [zipped(tmp_path / "0.zip", MOSES)]
    for depth in (1, 2):
        paths.append(zipped(tmp_path / f"{depth}.zip", {paths[-1].name: paths[-1].read_bytes()}))
    assert read(paths[1]) == ROWS
    with pytest.raises(ParlataError, match=r"2.zip/1.zip/0.zip is nested"):
        read(paths[2])


def test_a_member_is_taken_out_or_the_nearest_name_is_offered(tmp_path):
    archive = zipped(tmp_path / "a.zip", MOSES)
    unpack(archive, "./Books.en-scn.en", tmp_path / "out")
    assert (tmp_path / "out").read_text() == MOSES["Books.en-scn.en"]
    with pytest.raises(ParlataError, match=r"Did you mean 'Books.en-scn.en'"):
        unpack(archive, "Book.en-scn.en", tmp_path / "out")


def test_a_workbook_that_is_damaged_inside_is_an_error_that_names_it(tmp_path):
    book = openpyxl.Workbook()
    for row in [["scn", "eng"], *ROWS * 500]:
        book.active.append(row)
    book.save(tmp_path / "whole.xlsx")
    with zipfile.ZipFile(tmp_path / "whole.xlsx") as whole:
        members = {name: whole.read(name) for name in whole.namelist()}
    members["xl/worksheets/sheet1.xml"] = members["xl/worksheets/sheet1.xml"][:-500]
    with pytest.raises(ParlataError, match=r"cut.xlsx is not a whole XLSX"):
        read(zipped(tmp_path / "cut.xlsx", members))


@pytest.mark.parametrize(
    ("name", "code", "count", "pair"),
    [
        ("baobab_fur.po", "fur", 81, ["Sposte te Scovacere", "Move to Trash"]),
        ("baobab_help_eus.po", "eus", 69, ["Disko-erabileraren analizatzailea", "Disk Usage Analyzer"]),
        ("focus_scn.xliff", "scn", 253, ["Scancella", "Erase"]),
        ("omegat_bre.tmx", "bre", 494, ["Diwar-benn...", "About..."]),
    ],
)
def test_real_translation_files_give_pairs_with_no_markup(name, code, count, pair):
    pairs = read(shared(f"data/formats/{name}"), languages=(code, "eng"))
    assert len(pairs) == count and pair in pairs
    assert not [text for pair in pairs for text in pair if re.search(r"</|&\S|^_", text)]
