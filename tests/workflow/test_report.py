"""From tables and other systems' files to a report in a real browser, and tables that compile."""

import csv
import shutil
import subprocess
import zipfile

import pymupdf
import pytest
from playwright.sync_api import sync_playwright

import invented
from parlata.io.files import read_lines, write_lines
from parlata.io.tables import Pair, read_table
from support import shared, workflow

BOOKS, OUTSIDE = invented.pairs(120, seed=1, documents=20), invented.pairs(30, seed=2)
# A browser would run this, and the reader of tables does not take it for a tag.
MARKUP = "<img ismap src=x onerror=\"document.title='run'\"> & {{ 1 + 1 }} " + "long" * 60


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The folder, and its report after a run of `corpus` and before the whole run."""
    folder = tmp_path_factory.mktemp("report")
    invented.save(folder / "books.tsv", [*BOOKS, OUTSIDE[0], Pair(MARKUP, "")])
    invented.save(folder / "outside.tsv", OUTSIDE)
    write_lines(folder / "good.txt", (" ".join(pair.text.split()[1:]) for pair in OUTSIDE))
    write_lines(folder / "lazy.txt", [MARKUP, *(pair.partner_text for pair in OUTSIDE[1:])])
    write_lines(folder / "training.txt", (pair.text for pair in OUTSIDE[:4]))
    write_lines(folder / "judge.csv", ["copy,good_1,lazy--2", *(f"0.1,0.{n % 5 + 5},0.1" for n in range(30))])
    place = {"test_set": "out_side", "direction": "duo-uno"}
    entry = {
        "sources": {
            "books": {"type": "parallel", "partner": "duo", "path": "books.tsv"},
            "absent": {"type": "journal", "partner": "eng", "path": "nowhere", "optional": True},
        },
        "test_sets": {"out_side": {"partner": "duo", "path": "outside.tsv"}},
        "evaluation": {
            "systems": {
                "good_1": {"outputs": [place | {"path": "good.txt"}], "trained_on": ["training.txt"]},
                "lazy--2": {"outputs": [place | {"path": "lazy.txt"}]},
            },
            "metrics": {"my_judge": {"scores": [place | {"path": "judge.csv"}]}},
        },
    }
    assert "score_test_set" not in workflow(folder, "corpus", config={"languages": {"uno": entry}})
    shutil.copy(folder / "results/uno/report.html", folder / "early.html")
    # Asked for by its path, the report must not pass for finished.
    workflow(folder, "results/uno/report.html", "results/uno/tables")
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


def opened(browser, path, width=1280):
    """The page, once it has been seen to need no other file and to fit its window."""
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert requests == [path.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    return page


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_opens_with_the_system_that_does_not_beat_copying(project, browser, width):
    page = opened(browser, project / "results/uno/report.html", width)
    first = page.locator(".finding").first
    assert first.inner_text().startswith("lazy--2 does not beat copying") and first.bounding_box()["y"] < 400
    assert "good_1 was trained on 4 of the 30 test lines" in page.inner_text("#first")
    assert MARKUP in page.inner_text("#translations") and MARKUP in page.inner_text("#pairs")
    assert "score_test_set" in page.inner_text("#time") and "sacrebleu" in page.inner_text("#versions")

    rows = [row for row in read_table(project / "results/uno/scores.tsv") if row["model"] == "good_1"]
    shown = page.locator("#scores tr", has_text="good_1").first.locator("td").first.inner_text().split()
    low, high = (f"{float(rows[0][key]):.1f}" for key in ("low", "high"))
    assert shown == ["▲", rows[0]["score"], low, "to", high]


def test_a_corpus_has_a_report_of_its_own(project, browser):
    page = opened(browser, project / "early.html")
    assert "The optional source 'absent' is left out" in page.inner_text("#first")
    training = len(list(read_table(project / "results/uno/corpus/uno-duo/train.tsv")))
    funnel = " ".join(page.inner_text("#funnel").split())
    assert "121 of 122 1 empty" in funnel and f"training pairs {training} of 121" in funnel
    assert OUTSIDE[0].text in page.inner_text("#guard") and "books.tsv:122" in page.inner_text("#guard")
    assert not page.locator("#scores").count()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_for_a_release_has_the_figures_and_none_of_the_text(project, browser, width):
    page = opened(browser, project / "results/uno/report.public.html", width)
    assert "lazy--2 does not beat copying" in page.inner_text("#first") and page.locator(".intervals").count()
    content = page.content()
    assert not [text for pair in BOOKS + OUTSIDE for text in pair.texts if text[:20] in content]
    assert "longlong" not in content and "nowhere" not in content


def test_neither_target_makes_work_for_the_other(project):
    assert "Nothing to be done" in workflow(project, "corpus", "uno", "-n")


def test_snakemakes_own_report_holds_ours(project):
    workflow(project, "uno", "--report", "all.zip")
    with zipfile.ZipFile(project / "all.zip") as archive:
        assert (project / "results/uno/report.html").read_bytes() in map(archive.read, archive.namelist())


def test_the_tables_compile_and_agree_with_the_scores(project, tmp_path):
    tables = project / "results/uno/tables"
    scores = {
        row["metric"]: row["score"]
        for row in read_table(project / "results/uno/scores.tsv")
        if (row["model"], row["space"], row["subset"]) == ("good_1", "raw", "unseen")
    }
    _, good, _ = csv.DictReader(read_lines(tables / "out_side.duo-uno.raw.all.unseen.csv"))
    assert "my_judge" in scores and scores.items() <= good.items() and float(good["chrF p_holm"]) < 0.05

    options = ["-halt-on-error", "-interaction=nonstopmode", f"-output-directory={tmp_path}"]
    subprocess.run([program("pdflatex"), *options, "all.tex"], cwd=tables, check=True)
    assert "Overfull" not in (tmp_path / "all.log").read_text(errors="replace")
    typeset = "".join(page.get_text() for page in pymupdf.open(tmp_path / "all.pdf"))
    assert "lazy--2" in typeset and scores["chrF"] in typeset


def test_the_piedmontese_study_is_reproduced(tmp_path):
    path = str(shared("data/pms_crowd/pms_nllb_outputs_40.csv"))
    given = {"partner": "ita", "path": path, "columns": {"pms": "reference", "ita": "source"}}
    place = {"test_set": "speakers", "direction": "ita-pms", "path": path}
    expected = {  # BLEU, chrF++, TER, and chrF++ after folding.
        "copy": [5.3, 34.0, 84.5, 40.8],
        "NLLB-avg": [4.7, 32.8, 86.1, 40.0],
        "NLLB-avg-MT": [6.2, 32.5, 86.5, 44.1],
        "NLLB-avg+DAE+MT": [6.0, 33.3, 84.9, 44.9],
    }
    systems = {name: {"outputs": [place | {"column": f"translations_{name}"}]} for name in [*expected][1:]}
    entry = {
        "sources": {"unused": {"type": "parallel", **given}},
        "test_sets": {"speakers": given},
        "evaluation": {"systems": systems, "lowercase": True, "normalize_ter": True},
    }
    scores = "results/pms/scores/speakers.ita-pms.tsv"
    workflow(tmp_path, scores, config={"languages": {"pms": entry}})
    found = {
        (row["model"], row["space"], row["metric"]): row["score"] for row in read_table(tmp_path / scores)
    }
    columns = [("raw", "BLEU"), ("raw", "chrF++"), ("raw", "TER"), ("folded", "chrF++")]
    for model, figures in expected.items():
        assert [float(found[model, *column]) for column in columns] == pytest.approx(figures, abs=0.051)
