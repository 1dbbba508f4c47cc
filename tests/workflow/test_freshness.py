"""Results follow content and settings, whatever the dates say and whether Snakemake has its records."""

import os
import shutil

import pytest

import invented
from parlata.io.tables import read_pairs
from support import workflow

PAIRS = "results/uno/sources/books/pairs.tsv"


def config(**changes):
    source = {"type": "parallel", "partner": "duo", "path": "pairs.tsv", "redistributable": True}
    return {"languages": {"uno": {"sources": {"books": source | changes}}}}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    invented.save(folder / "pairs.tsv", invented.pairs(60, seed=1))
    workflow(folder, "release", config=config(licence="CC0"))
    return folder


@pytest.fixture
def project(released, tmp_path):
    return shutil.copytree(released, tmp_path / "copy", symlinks=True)


def test_a_file_counts_by_its_content_and_not_by_its_date(project):
    (project / "pairs.tsv").touch()
    assert "Nothing to be done" in workflow(project, PAIRS, "-n")

    table, before = project / "pairs.tsv", (project / "pairs.tsv").stat()
    table.write_text(table.read_text().replace("a", "o"))
    os.utime(table, (before.st_atime, before.st_mtime - 10**6))
    said = workflow(project, PAIRS)
    assert not any("a" in pair.text for pair in read_pairs(project / PAIRS))
    assert "results/uno/release was out of date" in said and not (project / "results/uno/release").exists()


def test_without_snakemakes_records_a_changed_setting_still_holds(project):
    shutil.rmtree(project / ".snakemake")
    assert invented.pairs(60, seed=1)[0].text in _text_of(project / "results/uno/release")
    workflow(project, "release", config=config(redistributable=False))
    released = _text_of(project / "results/uno/release")
    assert released and not any(pair.text in released for pair in invented.pairs(60, seed=1))
    assert "Nothing to be done" in workflow(project, "release", "-n")


def test_withdrawn_permission_removes_the_release_and_the_exports_in_any_run(project):
    (project / "results/uno/exports/old").mkdir(parents=True)
    workflow(project, "corpus", config=config(redistributable=False))
    assert not (project / "results/uno/release").exists()
    assert not (project / "results/uno/exports/old").exists()


def test_the_corpus_report_stands_in_for_the_whole_one_until_that_is_asked_for(project):
    page = project / "results/uno/report.html"
    page.unlink()
    page.with_suffix(".public.html").unlink()
    workflow(project, "corpus", "--forcerun=report_corpus")
    assert page.read_bytes() == (project / "results/uno/corpus/report.html").read_bytes()
    shutil.rmtree(project / ".snakemake/metadata")
    assert "rule report_language" in workflow(project, "results/uno/report.html", "-n")


def test_results_that_were_built_elsewhere_are_not_taken_on_trust(project):
    (project / "results/.origin").write_text("another folder's records")
    assert "rule read_parallel" in workflow(project, PAIRS, "-n")


def _text_of(folder):
    return "".join(path.read_text() for path in folder.rglob("*.*") if path.is_file())
