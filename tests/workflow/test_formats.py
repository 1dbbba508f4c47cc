"""Folders and archives of mixed formats, through the workflow."""

import gzip
from html import escape

import docx
import pytest

from documents import tmx, zipped
from parlata.io.tables import read_mono, read_pairs
from pdfs import LANGUAGES, PIECES, texts
from support import DOWNLOADS, workflow

SOURCES = "results/scn/sources"


def rows(piece):
    return list(zip(*(texts(code, [PIECES[piece]]) for code in LANGUAGES), strict=True))


def subtitles(lines):
    return "".join(
        f"{n}\n00:{n:02}:00,000 --> 00:{n:02}:05,000\n{x}\n\n" for n, x in enumerate(lines, start=1)
    )


def scripture(verses):
    return "\\id JON\n\\c 1\n\\p\n" + "".join(f"\\v {number} {text}\n" for number, text in verses)


@pytest.fixture(scope="module")
def project(labse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    for name in ("both", "ready", *LANGUAGES):
        (folder / name).mkdir()

    document = docx.Document()
    table = document.add_table(0, 2)
    for row in rows(0):
        for cell, text in zip(table.add_row().cells, row[::-1], strict=True):
            cell.text = text
    document.save(folder / "both/table.docx")
    (folder / "both/turns.md").write_text("\n\n".join(text for row in rows(1) for text in row))
    (folder / "both/torn.odt").write_bytes(b"PK\3\4")
    (folder / "both/old.doc").write_bytes(b"\xd0\xcf\0")

    (folder / "scn/film.scn.srt").write_text(subtitles(a for a, _ in rows(2)))
    (folder / "eng/film.en.srt").write_text(subtitles(b for _, b in rows(2)))
    (a, _), (b, _), *rest = rows(3)
    bridged = [("1-2", f"{a} {b}"), *enumerate((text for text, _ in rest), start=3)]
    (folder / "scn/32JONscn.SFM").write_text(scripture(bridged))
    (folder / "eng/33-JON.usfm").write_text(scripture(enumerate((text for _, text in rows(3)), start=1)))
    (folder / "scn/tale.txt.gz").write_bytes(gzip.compress(" ".join(a for a, _ in rows(4)).encode()))
    (folder / "scn/tale.html").write_text("<p>An older draft.")
    (folder / "eng/tale.html").write_text("".join(f"<p>{escape(b)}" for _, b in rows(4)))

    (folder / "ready/memory.tmx").write_text(tmx(map(escape, row) for row in rows(5)))
    (folder / "ready/photo.heic").write_bytes(b"\0")
    ours, theirs = map("\n".join, zip(*rows(6), strict=True))
    zipped(folder / "all.zip", {"a/ours": ours, "a/theirs": theirs})

    lines = {"path": "all.zip", "member": "a/ours", "partner_path": "all.zip", "partner_member": "a/theirs"}
    sources = {
        "both": {"type": "journal", "partner": "eng", "path": "both"},
        "apart": {"type": "documents", "partner": "eng", "path": "scn", "partner_path": "eng"},
        "ready": {"type": "parallel", "partner": "eng", "path": "ready"},
        "packed": {"type": "parallel", "partner": "eng", **lines},
        "text": {"type": "monolingual", "path": "scn"},
    }
    # The archive is unpacked into the downloads folder, so this project needs one of its own.
    (folder / "downloads").mkdir()
    for name in ("encoders", "scales"):
        (folder / "downloads" / name).symlink_to(DOWNLOADS / name)
    targets = [f"{SOURCES}/{name}/pairs.tsv" for name in sources if name != "text"]
    config = {"languages": {"scn": {"sources": sources}}}
    return folder, workflow(folder, *targets, f"{SOURCES}/text/mono.jsonl", config=config)


def pairs(project, source):
    return {pair.texts: pair.location for pair in read_pairs(project[0] / SOURCES / source / "pairs.tsv")}


def test_a_table_and_alternating_paragraphs_give_their_pairs(project):
    assert set(pairs(project, "both")) == {*rows(0), *rows(1)}


def test_subtitles_verses_and_unlike_formats_are_matched_and_aligned(project):
    found = pairs(project, "apart")
    bridge = tuple(map(" ".join, zip(*rows(3)[:2], strict=True)))
    assert set(found) == {*rows(2), bridge, *rows(3)[2:], *rows(4)}
    assert found[bridge] == "book JON, no. 1:1-2 | book JON, no. 1:1-2"
    assert found[rows(2)[1]] == "cue 2 | cue 2"


def test_ready_pairs_come_from_a_folder_and_from_members_of_a_local_archive(project):
    assert list(pairs(project, "ready")) == rows(5)
    assert list(pairs(project, "packed")) == rows(6)


def test_planning_imports_no_reader_s_library(project):
    printed = workflow(project[0], "corpus", "-n", environment={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("| ")[2].strip() for line in printed.splitlines()}
    assert "parlata.planning.shards" in imported
    assert not imported & {"openpyxl", "docx", "ftfy", "lxml", "pymupdf", "translate", "usfmtc"}


def test_monolingual_text_comes_from_every_document(project):
    titles = {text.title for text in read_mono(project[0] / SOURCES / "text/mono.jsonl")}
    assert titles == {path.name for path in (project[0] / "scn").iterdir()}


@pytest.mark.parametrize(
    "words",
    [
        "both/torn.odt is not a whole ODT",
        "both/old.doc is in a format that this source does not read",
        "scn/tale.html has the same name as scn/tale.txt.gz",
        "ready/photo.heic is in a format that is not known",
    ],
)
def test_the_closing_lines_name_each_file_that_was_left_out(project, words):
    assert words in project[1]
