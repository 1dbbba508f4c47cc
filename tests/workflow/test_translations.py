"""Journals and documents through the workflow, with tuning and diagnostics."""

import copy
import shutil
import unicodedata

import pytest

from parlata.io.files import read_json, write_lines
from parlata.io.tables import read_mono, read_pairs, read_table, write_table
from pdfs import LANGUAGES, PIECES, Book, facing, texts
from speakers import filling
from support import DOWNLOADS, workflow

SOURCES = "results/scn/sources"


def true_pairs(pieces):
    return [(row["scn"], row["eng"]) for piece in pieces for row in piece]


@pytest.fixture(scope="module")
def project(labse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translations")
    issue = facing(Book(), PIECES[:2])
    for language, piece in zip(LANGUAGES, PIECES[8:], strict=True):
        issue.new_page().column(issue.wrap(texts(language, [piece])))
    facing(issue, PIECES[2:4]).save(folder / "issues" / "nùmiru 1.pdf")
    (folder / "issues" / "torn.PDF").write_bytes(b"%PDF-1.4")

    for language in LANGUAGES:
        (folder / language).mkdir()
        form = "NFC" if language == "scn" else "NFD"
        for name, pieces in (("città", PIECES[4:6]), ("mari", PIECES[6:8])):
            path = folder / language / unicodedata.normalize(form, f"{name}.txt")
            write_lines(path, [" ".join(texts(language, [piece])) for piece in pieces])
    write_lines(folder / "scn" / "sulu.txt", texts("scn", PIECES[8:9]))
    write_lines(folder / "scn" / "libru.txt", texts("scn", PIECES[:1]))
    book = Book().new_page(furniture=False)
    book.column(book.wrap(texts("eng", PIECES[:1])))
    book.save(folder / "eng" / "libru.pdf")

    # The last pair has our right sentence beside a wrong translation, and one pair is from elsewhere.
    gold = [*true_pairs(PIECES[4:8])[:-1], (PIECES[7][-1]["scn"], "No."), *true_pairs(PIECES[9:])[:1]]
    write_table(folder / "gold.tsv", LANGUAGES, gold)
    for language, side in (("scn", "scn"), ("eng", "eng"), ("ita", "eng")):
        lines = texts(side, PIECES[:2])
        write_lines(folder / f"lines.{language}", lines[::-1] if language == "ita" else lines)
    write_table(
        folder / "about.tsv", ["title", "kind"], [["", kind] for kind in ["tale"] * 10 + ["note"] * 10]
    )

    sources = {
        "journal": {"type": "journal", "partner": "eng", "path": "issues"},
        "books": {
            "type": "documents",
            "partner": "eng",
            "path": "scn",
            "partner_path": "eng",
            "gold": "gold.tsv",
        },
    }
    diagnostics = {
        "texts": {language: f"lines.{language}" for language in ("eng", "scn", "ita")},
        "types": "about.tsv",
        "types_column": "kind",
    }
    config = {
        "downloads": str(DOWNLOADS),
        "languages": {"scn": {"sources": sources, "diagnostics": diagnostics}},
    }
    targets = [
        f"{SOURCES}/{name}" for name in ("journal/pairs.tsv", "books/pairs.tsv", "books/tuning/summary.json")
    ]
    return folder, config, workflow(folder, *targets, "results/scn/diagnostics/retrieval.tsv", config=config)


def test_a_journal_gives_its_pairs_and_their_pages(project):
    pairs = list(read_pairs(project[0] / SOURCES / "journal/pairs.tsv"))
    assert [pair.texts for pair in pairs] == true_pairs(PIECES[:4])
    assert (pairs[0].document, pairs[0].location) == ("nùmiru 1.pdf#1", "p. 11 | p. 12")


def test_untranslated_pages_become_monolingual_text(project):
    mono = {
        text.language: text.text.split("\n")
        for text in read_mono(project[0] / SOURCES / "journal/mono.jsonl")
    }
    assert mono == {"scn": texts("scn", PIECES[8:9]), "eng": texts("eng", PIECES[9:])}


def test_folders_are_matched_by_stem_whether_text_or_pdf(project):
    pairs = list(read_pairs(project[0] / SOURCES / "books/pairs.tsv"))
    assert sorted(pair.texts for pair in pairs) == sorted(true_pairs([PIECES[0], *PIECES[4:8]]))
    assert {pair.location for pair in pairs if pair.document == "libru#1"} == {
        f"line {n} | p. [1]" for n in range(1, 11)
    }
    assert [text.title for text in read_mono(project[0] / SOURCES / "books/mono.jsonl")] == ["sulu#1"]


def test_closing_lines_name_the_files_that_gave_nothing(project):
    assert "torn.PDF was left out: broken" in project[2]
    assert "sulu.txt has no namesake" in project[2]


def test_tuning_compares_both_sides_on_held_out_documents(project):
    folder = project[0] / SOURCES / "books/tuning"
    summary = read_json(folder / "summary.json")
    assert summary["held_out"] == {"precision": 0.975, "recall": 0.975, "f1": 0.975}
    assert (summary["gold_pairs"], summary["gold_pairs_not_in_the_source"], summary["folds"]) == (40, 1, 2)
    assert [row["right"] for row in read_table(folder / "sweep.tsv")][:2] == ["39", "39"]
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_returned_review_sheet_serves_as_gold(project, tmp_path):
    folder = shutil.copytree(project[0], tmp_path / "copy")
    config = copy.deepcopy(project[1])
    del config["languages"]["scn"]["sources"]["books"]["gold"]
    workflow(folder, "results/scn/review/sheets/books.tsv", config=config)
    (sheet,) = folder.glob("results-store/scn/review/outgoing/*")
    with filling(sheet, folder / "results-store/scn/review/returned/simulated.xlsx") as rows:
        for number, row in enumerate(rows[::2]):
            row["accept" if number else "reject"] = "x"
    workflow(folder, f"{SOURCES}/books/tuning/summary.json")
    summary = read_json(folder / SOURCES / "books/tuning/summary.json")
    assert (summary["gold_pairs"], summary["rejected_pairs"]) == (24, 1)
    assert (summary["configured"]["precision"], summary["configured"]["recall"]) == (0.96, 1)


def test_diagnostics_tell_a_translation_from_shuffled_lines(project):
    folder = project[0] / "results/scn/diagnostics"
    english, shuffled = read_table(folder / "retrieval.tsv")
    assert (english["language"], english["found_in_it"], english["nearest"]) == ("eng", "1.000", "20")
    assert (shuffled["found_in_it"], shuffled["nearest"]) == ("0.000", "0")
    rows = [(row["type"], row["joined"], row["pairs"]) for row in read_table(folder / "text_types.tsv")]
    assert rows[:4] == [("note", "1", "10"), ("note", "2", "5"), ("note", "3", "3"), ("tale", "1", "10")]


def test_a_new_threshold_reads_and_embeds_nothing_again(project, tmp_path):
    folder = shutil.copytree(project[0], tmp_path / "copy")
    config = project[1] | {"encoder": {"thresholds": {"similarity": 0.6, "confidence": 0.9}}}
    printed = workflow(folder, f"{SOURCES}/journal/aligned.tsv", config=config)
    assert "read_journal" not in printed
    logs = [log.read_text() for log in folder.glob("results/logs/scn/align_translations/journal/*.log")]
    assert len(logs) == 2
    assert all("Embedded 0 new" in log for log in logs)
    assert min(pair.score for pair in read_pairs(folder / SOURCES / "journal/aligned.tsv")) >= 0.9


def test_a_source_with_one_language_only_is_an_error(labse, tmp_path):
    book = Book().new_page()
    book.column(book.wrap(texts("eng", PIECES[:2])))
    book.save(tmp_path / "english.pdf")
    source = {"type": "journal", "partner": "eng", "path": "english.pdf"}
    config = {"downloads": str(DOWNLOADS), "languages": {"scn": {"sources": {"journal": source}}}}
    printed = workflow(tmp_path, f"{SOURCES}/journal/pairs.tsv", config=config, succeeds=False)
    assert "english.pdf gave no pairs: it has no text in scn" in printed
