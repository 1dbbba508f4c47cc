"""Review, rating and the release through the workflow, with simulated answers."""

import os
import shutil
import subprocess
import sys

import pytest

import invented
from parlata.io.files import write_lines
from parlata.io.tables import Pair, read_pairs, read_table
from parlata.people.review.suggestions import SuggestionBox
from speakers import filling, rows_of
from support import workflow

BOOKS, OUTSIDE = invented.pairs(100, seed=1), invented.pairs(8, seed=2)
(NEW,) = invented.pairs(1, seed=3)
CORPUS, STORE = "results/uno/corpus/uno-duo", "results-store/uno"


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people") / "my prögetto"
    folder.mkdir()
    invented.save(folder / "books.tsv", BOOKS)
    invented.save(folder / "outside.tsv", OUTSIDE)
    write_lines(folder / "halves.txt", (pair.text[: len(pair.text) // 2] for pair in OUTSIDE))
    output = {"test_set": "outside", "direction": "duo-uno", "path": "halves.txt"}
    entry = {
        "sources": {"books": {"type": "parallel", "partner": "duo", "path": "books.tsv"}},
        "test_sets": {"outside": {"partner": "duo", "path": "outside.tsv", "redistributable": True}},
        "evaluation": {"systems": {"halves": {"outputs": [output]}}},
        "people": {"rating": {"raters": ["simulated-1", "simulated-2"]}},
    }
    config = {"languages": {"uno": entry}}
    return folder, config, workflow(folder, "review", "rating", "release", config=config)


@pytest.fixture
def folder(sent, tmp_path):
    return shutil.copytree(sent[0], tmp_path / "copy")


def test_the_run_says_where_sheets_go_and_what_is_withheld(sent):
    assert f"to send: {STORE}/review/outgoing/" in sent[2]
    assert f"put filled sheets in {STORE}/rating/returned\n  release: results/uno/release" in sent[2]
    assert "withheld, as not marked 'redistributable': books" in sent[2]
    released = sent[0] / "results/uno/release"
    files = {path.relative_to(released).as_posix() for path in released.rglob("[!.]*.*")}
    translations = (
        f"translations/outside.{way}.{form}" for way in ("duo-uno", "uno-duo") for form in ("csv", "jsonl")
    )
    assert files == {"README.md", "report.html", *translations}


def test_a_returned_review_and_a_table_correct_training_and_leave_the_test_set_alone(folder):
    frozen = (folder / CORPUS / "test.tsv").read_bytes()
    tested, trained = (list(read_pairs(folder / CORPUS / f"{name}.tsv")) for name in ("test", "train"))
    returned = folder / STORE / "review/returned/from {a} speaker.XLSX"
    (sheet,) = folder.glob(f"{STORE}/review/outgoing/*")
    with filling(sheet, returned) as rows:
        by_text = {row["Uno (uno)"]: row for row in rows}
        by_text[tested[0].text] |= {"fix Uno (uno)": NEW.text, "fix Dupaninan Agta (duo)": NEW.partner_text}
        by_text[trained[0].text]["reject"] = "x"
        by_text[trained[1].text]["fix Uno (uno)"] = "Mended."
        by_text[trained[2].text]["comment"] = "Not sure."
    returned.with_name(".~lock.sheet.xlsx#").write_text("open")
    content = returned.read_bytes()
    rows = ["action;uno;duo", f"drop;{trained[-1].text}", "drop;Mistyped"]
    write_lines(folder / STORE / "Corrections.CSV", rows)

    said = workflow(folder, "corpus")
    report = (folder / "results/uno/corpus/report.html").read_text(encoding="utf-8")
    assert "has a comment and no verdict: Not sure." in said
    now = [pair.text for pair in read_pairs(folder / CORPUS / "train.tsv")]
    assert now == ["Mended.", *(pair.text for pair in trained[2:-1])]
    assert (folder / CORPUS / "test.tsv").read_bytes() == frozen and returned.read_bytes() == content
    assert "1 reviewer" in said and "the frozen sets stay as they were: from {a} speaker" in report
    assert "No pair has these texts: Corrections.CSV, row 3." in said and "read_parallel" not in said
    assert "of the kept pairs are right" in report
    why = [sys.executable, "-m", "parlata", "why", trained[-1].text, f"--configfile={folder / 'config.yaml'}"]
    assert "dropped by Corrections.CSV, row 2" in subprocess.check_output(why, cwd=folder, text=True)

    assert "Nothing to be done" in workflow(folder, f"{CORPUS}/train.tsv", "-n")
    shutil.copyfile(sheet, returned)
    os.utime(returned, (0, 0))
    assert "rule clean_pairs" in workflow(folder, f"{CORPUS}/train.tsv", "-n")


def test_no_alignment_waits_for_the_table(sent, folder):
    entry = sent[1]["languages"]["uno"] | {"people": {"corrections": "mine.tsv"}}
    tales = {"type": "documents", "partner": "duo", "path": "halves.txt", "partner_path": "halves.txt"}
    config = {"languages": {"uno": entry | {"sources": entry["sources"] | {"tales": tales}}}}
    write_lines(folder / "mine.tsv", ["action\tuno"])
    plan = workflow(folder, "results/uno/sources/tales/aligned.tsv", "-n", config=config)
    assert "gather_trusted" in plan and "gather_corrections" not in plan
    (folder / "mine.tsv").unlink()
    assert "mine.tsv, is not a file" in workflow(folder, "corpus", "-n", config=config, succeeds=False)


def test_suggestions_reach_training_only_through_review_and_the_guard(folder):
    box = SuggestionBox(folder / STORE / "suggestions", "tiny")
    accepted, fixed, rejected, unjudged = invented.pairs(4, seed=4)
    leaking = next(read_pairs(folder / CORPUS / "test.tsv"))
    box.add(("uno", "duo"), f"{accepted.text}\n{fixed.text}", f"{accepted.partner_text} {fixed.partner_text}")
    for pair in (rejected, unjudged, Pair(leaking.text, NEW.partner_text)):
        box.add(("duo", "uno"), pair.partner_text, pair.text)
    box.add(("uno", "eng"), NEW.text, "No corpus has English.")
    trained = (folder / CORPUS / "train.tsv").read_bytes()
    assert "1 suggestions are on no sheet" in workflow(folder, "review", f"{CORPUS}/train.tsv")
    assert (folder / CORPUS / "train.tsv").read_bytes() == trained

    (sheet,) = folder.glob(f"{STORE}/review/outgoing/suggestions.*")
    with filling(sheet, folder / STORE / "review/returned/a.xlsx") as rows:
        by_text = {row["Uno (uno)"]: row for row in rows}
        by_text[accepted.text]["accept"] = by_text[leaking.text]["accept"] = "x"
        by_text[fixed.text]["fix Uno (uno)"] = "Mended."
        by_text[rejected.text]["reject"] = "x"
    said = workflow(folder, "review", "release")
    added = (row for row in read_table(folder / CORPUS / "train.tsv") if row["source"] == "(suggestions)")
    assert {(row["uno"], row["duo"]) for row in added} == {accepted.texts, ("Mended.", fixed.partner_text)}
    assert "withheld, as not marked 'redistributable': books, (suggestions)" in said
    (sheet,) = folder.glob(f"{STORE}/review/outgoing/suggestions.uno-duo.2.*")
    assert [row["Uno (uno)"] for row in rows_of(sheet)] == [unjudged.text]


def test_ratings_are_read_after_the_results_and_the_system_are_gone(folder):
    sheets = list(folder.glob(f"{STORE}/rating/outgoing/*"))
    for sheet in sheets:
        with filling(sheet, folder / STORE / "rating/returned" / sheet.name) as rows:
            for row in rows:
                copied, whole = row["translation"] == row["source"], row["translation"].endswith(".")
                row["adequacy"] = 1 if copied else 5 if whole else 3
    shutil.rmtree(folder / "results")
    write_lines(folder / "halves.txt", ["Retrained."] * len(OUTSIDE))
    workflow(folder, "results/uno/rating/systems.tsv")
    means = [(row["system"], row["mean"]) for row in read_table(folder / "results/uno/rating/systems.tsv")]
    assert len(sheets) == 2 and means == [("(reference)", "5.000"), ("halves", "3.000"), ("copy", "1.000")]
    correlations = {
        (row["level"], row["metric"], row["coefficient"]): row
        for row in read_table(folder / "results/uno/rating/correlations.tsv")
    }
    assert 0.8 < float(correlations["sentence", "chrF", "pearson"]["low"]) < 1


def test_a_mistyped_system_is_named(sent, folder):
    entry = sent[1]["languages"]["uno"] | {"people": {"rating": {"systems": ["halve"]}}}
    said = workflow(folder, "rating", "-n", config={"languages": {"uno": entry}}, succeeds=False)
    assert "people.rating.systems: 'halve' is not scored into uno. Did you mean 'halves'?" in said
    assert "Traceback" not in said
