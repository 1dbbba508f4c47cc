import bz2
import csv
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.config.texts import Layout
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import read_mono, read_versions
from parlata.sources.mending import mended
from parlata.sources.monolingual import read_monolingual
from parlata.sources.parallel import read_entries, read_test_set

LANGUAGES = ("scn", "eng")
ROWS = [
    [
        "Lu suli nasci ogni matina supra lu mari, e nuddu lu talìa.",
        "The sun rises over the sea; nobody looks.",
    ],
    ['"Veni ccà", dissi la nanna a lu picciriddu.', '"Come here," the grandmother said to the child.'],
    ["=Nun sacciu chi dìriti di sta storia.", "- I do not know what to tell you about this story."],
]


def read(path, notes=None, **layout):
    entries = read_entries([path], [], LANGUAGES, Layout(**layout), notes or Notes())
    return [[text for versions in entry.versions for text in versions] for entry in entries]


def plain(rows, end="\n"):
    return "".join("\t".join(row) + end for row in rows)


def quoted(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(path)
    return path


HEADED = [["scn", "eng"], *ROWS]
SAVED = {
    "plain.tsv": plain(HEADED),
    "windows.tsv": "\ufeff" + plain(HEADED, "\r\n"),
    "macintosh.tsv": plain(HEADED, "\r"),
    "excel.txt": quoted(HEADED, "\t"),
    "libreoffice.tsv": quoted(HEADED, "\t", quoting=csv.QUOTE_ALL),
    "commas.csv": quoted(HEADED),
    "semicolons.CSV": "sep=;\n" + quoted(HEADED, ";"),
    "tabs.csv": plain(HEADED),
    "names.tsv": plain([["ID", " ENGLISH ", "Sicilianu"], *(["7", b, a] for a, b in ROWS)]),
    "codes.tsv": plain([["scn_Latn", "text_en"], *ROWS]),
    "titled.csv": quoted([["My pairs", ""], [], ["", ""], HEADED[0], ROWS[0], [], HEADED[0], *ROWS[1:]]),
    "headless.tsv": plain(ROWS),
    "headless, scored and swapped.tsv": plain([["1.07", b, a] for a, b in ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    ("suffix", "compress"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)]
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, suffix, compress):
    path = tmp_path / (name + suffix)
    path.write_bytes(compress(SAVED[name].encode()))
    assert read(path) == ROWS


CELLS = st.text("ab ,;\"'\r\u2028\x85è", min_size=1, max_size=12).map(lambda text: f"x{text}y")
TABLES = st.lists(st.lists(CELLS | CELLS.map('"{}'.format), min_size=2, max_size=2), min_size=1, max_size=6)


@given(TABLES, st.sampled_from([None, ",", ";", "\t"]))
def test_no_character_in_a_sentence_shifts_a_row(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("table") / "pairs.txt"
    path.write_bytes(
        (quoted([LANGUAGES, *rows], separator) if separator else plain([LANGUAGES, *rows])).encode()
    )
    assert read(path) == [[mended(cell, Notes()) for cell in row] for row in rows]


def test_quotes_in_a_plain_tsv_are_text(tmp_path):
    rows = [['"Bon jornu."', '"Good morning."'], ["Ciau, amicu.", "Hello, friend."]]
    (tmp_path / "t.tsv").write_text(plain([LANGUAGES, *rows]))
    assert read(tmp_path / "t.tsv") == rows


def test_every_sheet_with_both_languages_is_read_and_the_others_are_named(tmp_path):
    path = workbook(
        tmp_path / "b.xlsx", tales=[["Tales"], *HEADED], todo=[["task", "who"]], more=[LANGUAGES, [12, 1.5]]
    )
    notes = Notes()
    assert read(path, notes) == [*ROWS, ["12", "1.5"]]
    assert len(notes.warnings) == 1 and "sheet 'todo'" in notes.warnings[0]
    assert notes.counts["rows"] == {"read": 4, "header": 2, "title": 1}
    assert read(path, sheet="Tales") == ROWS


def test_columns_are_named_by_heading_or_number(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(
        quoted([["prompt", "Source", "Target", "fit"], *(["4", b, a, "0,5"] for a, b in ROWS)], ";")
    )
    assert read(path, columns={"scn": "target", "eng": 2}) == ROWS
    layout = Layout(columns={"scn": 3, "eng": 2, "score": 4, "group": 1}, header=True)
    first = next(read_entries([path], [], LANGUAGES, layout, Notes()))
    assert (first.group, first.score, first.location) == ("4", 0.5, "t.csv:2")


@pytest.mark.parametrize(
    ("content", "layout", "expected"),
    [
        (plain([["source", "target"], *ROWS]), {}, "cannot tell which column holds Sicilian"),
        (plain([["dialect", "eng"], *ROWS]), {}, "cannot tell which column holds Sicilian"),
        (plain([[b, b] for _, b in ROWS]), {}, "cannot tell which column"),
        (plain([["source", "target"], *ROWS]), {"columns": {"scn": 1, "eng": 2}}, "a header\\? Set 'header'"),
        (plain(HEADED), {"columns": {"eng": "engl"}}, "no column 'engl'. Did you mean 'eng'"),
        (plain(HEADED), {"columns": {"eng": 3}}, "has no column 3"),
        ("scn,eng\nSì, certu.,Yes\n", {}, "line 2: 3 cells where 2 were expected"),
        ('scn,eng\na b,c d\n"Sì,Yes\ne f,g h\n', {}, "line 3: unexpected end of data"),
        ("\n\n", {}, "is empty"),
        ("scn\teng\nperché\twhy\n".encode("cp1252"), {}, "is not UTF-8"),
        (gzip.compress(plain(HEADED).encode())[:-20], {}, "cannot be read"),
    ],
)
def test_an_ambiguous_or_broken_table_is_refused_with_its_cause(tmp_path, content, layout, expected):
    path = tmp_path / "t.tsv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ParlataError, match=f"t.tsv.*{expected}"):
        read(path, **layout)


def line_files(folder, *contents):
    for number, content in enumerate(contents):
        (folder / f"{number}.txt").write_bytes(content.encode())
    return [folder / f"{number}.txt" for number in range(len(contents))]


def test_only_a_line_feed_ends_a_line(tmp_path):
    first, second = line_files(tmp_path, "unu\rdui\ntri\u2028quattru\x0c\n\n\n", "one two\r\nthree four")
    entries = read_entries([first], [second], LANGUAGES, Layout(), Notes())
    assert [entry.versions for entry in entries] == [
        [["unu dui"], ["one two"]],
        [["tri quattru"], ["three four"]],
    ]


@pytest.mark.parametrize("longer", ["a\nb\nc\n", "a\n\nc\n"])
def test_unequal_line_counts_are_an_error_that_gives_both(tmp_path, longer):
    first, second = line_files(tmp_path, longer, "a\nb\n")
    with pytest.raises(ParlataError, match=r"0.txt has 3, .*1.txt has 2 lines"):
        list(read_entries([first], [second], LANGUAGES, Layout(), Notes()))


def test_a_blank_line_that_pads_a_shifted_file_does_not_hide_it(tmp_path):
    first, second = line_files(tmp_path, "a\n\nb\nc\n", "a\nb\nc\n\n\n")
    with pytest.raises(ParlataError, match=r"0.txt has 4, .*1.txt has 3 lines"):
        list(read_entries([first], [second], LANGUAGES, Layout(), Notes()))


@pytest.mark.parametrize("form", ["table", "lines"])
def test_a_test_set_keeps_its_references_and_says_what_it_left_out(tmp_path, form):
    rows = [["picchì", "pirchì", "why"], ["jo", "", "I"], ["", "", "you"], ["jo", "", "I"]]
    if form == "table":
        files, partner_files = line_files(tmp_path, plain([["scn", "Sicilian 2", "eng"], *rows])), []
    else:
        *files, partner = line_files(
            tmp_path, *("\n".join(column) + "\n" for column in zip(*rows, strict=True))
        )
        partner_files = [partner]
    read_test_set(files, partner_files, LANGUAGES, Layout(), tmp_path / "out.tsv", tmp_path / "notes.json")
    assert read_versions(tmp_path / "out.tsv", "scn") == [["picchì", "pirchì"], ["jo"], ["jo"]]
    assert "Left out 1 with an empty side" in Notes.read([tmp_path / "notes.json"]).warnings[0]


def test_monolingual_text_and_jsonl(tmp_path):
    (tmp_path / "a.txt").write_text("Prima  riga.\n\nSecunna riga.\n")
    records = [
        {"id": 3, "title": "Mari", "text": "Lu mari.\nÈ blu."},
        {"text": " "},
        {"language": "eng", "text": "Sea."},
    ]
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, records)))
    read_monolingual([tmp_path / "a.txt", tmp_path / "b.jsonl"], "scn", tmp_path / "out", tmp_path / "notes")
    assert list(read_mono(tmp_path / "out")) == [
        ("a.txt:1", "a.txt", "scn", "Prima riga.\nSecunna riga."),
        ("3", "Mari", "scn", "Lu mari.\nÈ blu."),
    ]
    assert Notes.read([tmp_path / "notes"]).counts["texts"] == {"read": 2, "empty": 1, "other_language": 1}

    (tmp_path / "b.jsonl").write_text('{"text": "a"}\n{"body": "b"}')
    with pytest.raises(ParlataError, match=r"b.jsonl, line 2"):
        read_monolingual([tmp_path / "b.jsonl"], "scn", tmp_path / "out", tmp_path / "notes")
