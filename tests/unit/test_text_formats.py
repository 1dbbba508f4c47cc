import json
import re
import textwrap
from itertools import groupby

import docx
import pyarrow
import pyarrow.parquet
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from documents import epub, open_document, open_table
from parlata.config.formats import Holds, formats_holding
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import read_mono
from parlata.sources.formats.kinds import format_of, reader
from parlata.sources.monolingual import read_monolingual
from parlata.sources.paragraphs import Paragraph
from parlata.sources.running_text import bilingual_sentences, sentences_in
from parlata.sources.verses import with_common_bridges
from support import shared

TEXTS = ["Lu mari", "Pani & vinu sunnu ccà. Veni!", "Unu", "One"]
BODY = (
    '<h1>Lu mari</h1><p>Pani &amp; <i>vi</i>nu<br/>sunnu\n ccà.<a href="#n"><sup>1</sup></a> Veni!</p>'
    '<table><tr><td>Unu</td><td><p>One</p></td></tr></table><ol class="footnotes"><li>Nota</li></ol>'
)


def paragraphs(path, content=None, notes=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(reader(format_of(path, formats_holding(Holds.TEXT))).read_text(path, notes or Notes()))


def word(path):
    document = docx.Document()
    document.add_heading("Lu mari")
    paragraph = document.add_paragraph("Pani & ")
    for xml in (
        "<w:del {}><w:r><w:delText>acqua</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>vinu</w:t></w:r></w:ins>",
        "<w:r {}><w:instrText>PAGEREF x</w:instrText></w:r>",
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    paragraph.add_run("\nsunnu\tccà.")
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(" Veni!")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, TEXTS[2:], strict=True):
        cell.text = text
    document.save(path)


SAVED = {
    "a.html": f"<title>x</title><nav>Home</nav><script>a<b</script><!-- c -->{BODY}",
    "old.HTM": f'<META CHARSET="ISO-8859-1">{BODY}'.encode("latin-1"),
    "a.md": "---\ntitle: x\n---\n# Lu mari\n\nPani & *vi*nu\n[sunnu](http://x.org) ccà.[^1] Veni!\n\n"
    "```\ncode\n```\n\n| Unu | One |\n|-|-|\n\n[^1]: Nota\n",
    "a.epub": lambda path: epub(path, re.split("(?<=</h1>)", BODY)),
    "a.docx": word,
    "a.odt": lambda path: open_document(
        path,
        "text",
        '<text:h text:outline-level="1">Lu mari</text:h><text:p>Pani &amp; <text:span>vi</text:span>nu'
        "<text:line-break/>sunnu<text:s/>ccà.<text:note><text:p>Nota</text:p></text:note>"
        "<office:annotation><text:p>Why?</text:p></office:annotation> Veni!</text:p>"
        + open_table([TEXTS[2:]]),
    ),
}


def saved(folder, name):
    path, content = folder / name, SAVED[name]
    if callable(content):
        content(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_paragraphs(tmp_path, name):
    heading, prose, left, right = found = paragraphs(saved(tmp_path, name))
    assert [paragraph.text for paragraph in found] == TEXTS
    assert heading.heading and not prose.heading
    assert left.row == right.row != prose.row and (left.column, right.column) == (1, 2)


@pytest.mark.parametrize("name", ["a.epub", "a.docx", "a.odt"])
def test_a_document_that_was_cut_short_is_an_error_that_names_it(tmp_path, name):
    with pytest.raises(ParlataError, match=f"{name} is not a whole"):
        paragraphs(tmp_path / name, saved(tmp_path, name).read_bytes()[:-100])


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", "<div>" * 3000 + "Text", "nests more than"),
        ("a.html", "<p>città".encode("cp1252"), "Save it as UTF-8"),
        ("a.md", ">" * 150 + " Text", "nests 100 levels"),
        ("a.srt", "Only words.", "no subtitles"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:00:03 --> 00:00:04\nB", "after number 1"),
        ("a.usfm", "Only words.", "no verses"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_whole_is_refused(tmp_path, name, content, expected):
    with pytest.raises(ParlataError, match=f"{name}.*{expected}"):
        paragraphs(tmp_path / name, content)


WRAPPERS = st.lists(st.sampled_from(["b", "i", "span", "font", "div", "p", "li", "td", "tr"]), max_size=4)


@given(st.lists(WRAPPERS, min_size=1, max_size=8), st.booleans())
def test_no_markup_loses_a_word_or_changes_their_order(tmp_path_factory, nests, is_closed):
    html = "".join(
        "".join(f"<{tag}>" for tag in tags)
        + f" w{n} "
        + is_closed * "".join(f"</{tag}>" for tag in tags[::-1])
        for n, tags in enumerate(nests)
    )
    found = paragraphs(tmp_path_factory.mktemp("html") / "a.html", html)
    assert " ".join(x.text for x in found).split() == [f"w{n}" for n in range(len(nests))]


def test_raised_numbers_are_verses_powers_or_notes(tmp_path):
    html = '<p><span class="verse">7</span> Un campu<sup>12</sup> di 3 km<sup>2</sup>, lu 1<sup>u</sup>.'
    html += '<a href="#n">4</a> Vi&shy;di lu puntu <a href="#p">5</a>.'
    assert [(x.number, x.text) for x in paragraphs(tmp_path / "a.html", html)] == [
        ("7", "Un campu di 3 km², lu 1u. Vidi lu puntu 5.")
    ]


def test_a_soft_hyphen_inside_mojibake_is_part_of_a_letter(tmp_path):
    assert paragraphs(tmp_path / "a.html", "<p>Lo de&shy;c&Atilde;&shy;a.")[0].text == "Lo decía."


def test_a_translation_on_the_next_line_is_a_paragraph_of_its_own(tmp_path):
    found = paragraphs(tmp_path / "a.html", "<p>lu mari<br><i>the sea</i><br>Lu suli<br>Lu celu")
    assert [x.text for x in found] == ["lu mari", "the sea", "Lu suli", "Lu celu"]


def test_a_line_end_in_the_source_is_no_space_in_chinese(tmp_path):
    assert (
        paragraphs(tmp_path / "a.md", "根据标\n准打包 Debian\n软件。")[0].text == "根据标准打包 Debian 软件。"
    )


CHINESE = "开发者根据本计划提供的标准打包已经存在的软件，就缺陷报告与上游开发者进行沟通。" * 6
ITALIAN = " ".join(["La distribuzione nord-americana contiene molti programmi e ne riceve ancora."] * 9)


@pytest.mark.parametrize(
    ("prose", "wrapped"),
    [
        (CHINESE, "\n".join(textwrap.wrap(CHINESE, 35))),
        (ITALIAN, textwrap.indent(textwrap.fill(ITALIAN, 30, break_on_hyphens=False), " " * 40)),
        (ITALIAN, re.sub(r"(.{55,}?(?:distri|pro|an|nord))(?!e)-?", r"\1-\n", ITALIAN, flags=re.DOTALL)),
    ],
    ids=["no spaces", "indented", "hyphens"],
)
def test_wrapped_text_is_joined_as_it_was_written(tmp_path, prose, wrapped):
    found = paragraphs(tmp_path / "a.txt", f"Titolo\n{'-' * 70}\n{wrapped}")
    assert [x.text for x in found] == ["Titolo", prose]


def test_one_long_line_does_not_hide_that_a_short_file_is_wrapped(tmp_path):
    found = paragraphs(tmp_path / "a.txt", f"{textwrap.fill(ITALIAN, 70)}\n\n{ITALIAN[:120]}")
    assert [x.text for x in found] == [ITALIAN, ITALIAN[:120].strip()]


def flores(count):
    sides = (shared(f"data/flores200/{code}_Latn.dev").read_text().splitlines() for code in ("ita", "eng"))
    return list(zip(*sides, strict=True))[:count]


@pytest.mark.parametrize(("name", "separator"), [("a.txt", "\t"), ("a.docx", " \t\t"), ("a.md", " / ")])
def test_two_languages_in_one_paragraph_are_parted(tmp_path, name, separator):
    rows, document = flores(20), docx.Document()
    for row in rows:
        document.add_paragraph(separator.join(row))
    document.save(tmp_path / "a.docx")
    found = paragraphs(tmp_path / name, None if "docx" in name else "\n\n".join(map(separator.join, rows)))
    for side, sentences in enumerate(bilingual_sentences(found, ("ita", "eng"), None, name, Notes())):
        by_row = [" ".join(x.text for x in row) for _, row in groupby(sentences, lambda x: x.number)]
        assert by_row == [" ".join(row[side].split()) for row in rows]


@pytest.mark.parametrize("leader", [0, 1])
def test_languages_that_take_turns_are_numbered_alike_whichever_opens_the_document(leader):
    preface, *rows = flores(25)
    texts = [preface[1 - leader], *(row[side] for row in rows for side in (leader, 1 - leader))]
    found = [Paragraph([text], ["1"], whole=True) for text in texts]
    ours, theirs = (
        {x.number: x.text for x in side}
        for side in bilingual_sentences(found, ("ita", "eng"), None, "", Notes())
    )
    assert [(ours[turn], theirs[turn]) for turn in ours if turn] == rows


def test_paragraphs_that_alternate_by_chance_get_no_turns():
    rows = flores(50)
    texts = [text for a, b in zip(rows[:25], rows[25:], strict=True) for text in (a[0], b[1])]
    found = bilingual_sentences(
        [Paragraph([text], ["1"]) for text in texts], ("ita", "eng"), None, "", Notes()
    )
    assert all(found) and not any(x.number for side in found for x in side)


def test_a_stanza_is_one_paragraph_of_verse(tmp_path):
    found = sentences_in(paragraphs(tmp_path / "a.html", "<p>Lu mari<br>Lu suli.<p>Lu celu"), "scn")
    assert [(x.opens_paragraph, x.verse) for x in found] == [(True, True), (False, False), (True, False)]


CUES = [
    ("01,000", "02,000", "[door slams]"),
    ("02,000", "04,000", "<i>I fell asleep</i>\nwith the window..."),
    ("04,500", "06,000", "...open again."),
    ("10,000", "12,000", "- Who is it?\n- only me."),
    ("20,000", "24,000", "{\\an8}Go on. Hurry."),
]
SRT = "".join(f"{n}\n00:00:{a} --> 00:00:{b}\n{text}\n\n" for n, (a, b, text) in enumerate(CUES, start=1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", "\ufeff" + SRT.replace("\n", "\r\n")),
        ("a.vtt", "WEBVTT\n\n" + SRT.replace(",", ".").replace("\n3\n", "\nNOTE Why?\n\nname\n")),
    ],
    ids=["srt", "vtt"],
)
def test_subtitles_become_sentences_with_their_times(tmp_path, name, content):
    found = sentences_in(paragraphs(tmp_path / name, content), "eng")
    assert [(x.text, x.first, x.last, tuple(map(round, x.times))) for x in found] == [
        ("I fell asleep with the window... open again.", "2", "3", (2, 6)),
        ("Who is it?", "4", "4", (10, 12)),
        ("only me.", "4", "4", (10, 12)),
        ("Go on.", "5", "5", (20, 22)),
        ("Hurry.", "5", "5", (22, 24)),
    ]


def test_two_editions_get_the_same_bridges_and_lose_their_apparatus(tmp_path):
    editions = (
        "\\id JON\n\\mt Giona\n\\c 1\n\\s Titulu\n\\v 1-2 A. B.\\f + \\ft Nota\\f*\n\\p\n\\v 3 C\n\\q1 c.\n"
        "\\s Autru\n\\p\n\\v 4a D.\n\\v 4b E.\n\\c 2\n\\p\n\\v 1 F.",
        '\\id JON\n\\c 1\n\\p\n\\v 1 \\w G|strong="H1"\\w*.\n\\v 2-3 \\wj H.\\wj*\n'
        "\\v 4 I.\n\\c 2\n\\p\n\\v 1 J.",
    )
    sides = (list(sentences_in(paragraphs(tmp_path / "a.usfm", text), "eng")) for text in editions)
    assert [[(x.number, x.text) for x in side] for side in with_common_bridges(*sides)] == [
        [("1:1-3", "A. B. C c."), ("1:4", "D. E."), ("2:1", "F.")],
        [("1:1-3", "G. H."), ("1:4", "I."), ("2:1", "J.")],
    ]


def test_monolingual_text_takes_documents_joins_wrapped_lines_and_names_the_rest(tmp_path):
    prose = " ".join(
        f"La varca nùmmaru {n} nesci di lu portu quannu scura e torna a matinata." for n in range(9)
    )
    (tmp_path / "wrapped.txt").write_text(textwrap.fill(prose, 60))
    pyarrow.parquet.write_table(pyarrow.table({"text": ["L&apos;acqua", None]}), tmp_path / "a.parquet")
    others = {"a.tmx": "<tmx/>", "a.xyz": "Text", "info.json": json.dumps({"rows": 2}, indent=1)}
    for name, content in others.items():
        (tmp_path / name).write_text(content)
    files = [saved(tmp_path, "a.docx"), *(tmp_path / name for name in ("wrapped.txt", "a.parquet", *others))]
    read_monolingual(files, "scn", tmp_path / "out", tmp_path / "notes")
    assert [text.text for text in read_mono(tmp_path / "out")] == ["\n".join(TEXTS), prose, "L'acqua"]
    warnings = Notes.read([tmp_path / "notes"]).warnings
    assert all(name in warning for name, warning in zip(others, warnings, strict=True))


@pytest.mark.parametrize(
    ("language", "own", "others"),
    [
        (
            "ita",
            ["it", "ita_Latn", "Italian", "", "und", "other"],
            ["en", "eng_Latn", "English", "calabrese"],
        ),
        ("ayr", ["ay", "ayr"], ["es-BO"]),
    ],
)
def test_records_in_another_language_are_left_out_however_it_is_named(tmp_path, language, own, others):
    records = ({"id": tag, "language": tag, "text": "<b>Testo</b>."} for tag in own + others)
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    read_monolingual([tmp_path / "a.jsonl"], language, tmp_path / "out", tmp_path / "notes")
    assert [(text.id, text.text) for text in read_mono(tmp_path / "out")] == [(tag, "Testo.") for tag in own]


def test_monolingual_text_takes_a_pdf(tmp_path):
    read_monolingual([shared("cases/pdf-rotated/control.pdf")], "ita", tmp_path / "out", tmp_path / "notes")
    (text,) = read_mono(tmp_path / "out")
    assert text.text.split() == shared("cases/pdf-rotated/printed.ita").read_text().split()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("didache_grc_lat.html", "Sīs vērō mānsuētus, quoniam mānsuētī hērēditābunt terram."),
        ("glosa_spanish.html", "Pasó un instante en silencio."),
        ("pali_precepts.odt", "Saṅghaṃ saraṇaṃ gacchāmi"),
        ("yanomami_cantos.epub", "— Kamiyë Horemari ya rii ta kui!"),
        ("pepper6_epo.srt", "La Projekto Morevna… asocie kun Ethic Cinema… prezentas."),
        ("jonah_eng.usfm", "Now Yahweh’s word came to Jonah the son of Amittai, saying,"),
    ],
)
def test_real_documents_give_text_with_no_markup(name, text):
    texts = [paragraph.text for paragraph in paragraphs(shared(f"data/formats/{name}"))]
    assert text in texts
    assert not [text for text in texts if re.search(r"[<>\\|↩]|&\w+;", text)]
