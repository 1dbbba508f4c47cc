"""A project that changes its sources, is killed and loses files: nothing withheld or damaged goes on."""

import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from openpyxl import Workbook

import invented
from parlata.io.files import read_lines
from parlata.io.tables import Pair, read_pairs
from support import command, workflow
from warm import warm_jobs

# The private files' words all end in letters that no free word has.
PRIVATE, JOURNAL = (
    [Pair(*(re.sub(r"\b(?=[ .])", "qx", text) for text in pair.texts), "titleqx") for pair in made]
    for made in (invented.pairs(60, seed=1), invented.pairs(40, seed=2))
)
FORMULA = Pair("=HYPERLINK(1) bubi nide", "=HYPERLINK(1) keve tetofe")
FREE = [FORMULA, *invented.pairs(60, seed=3)]
CORPUS, STEPS = Path("results/uno/corpus/uno-duo"), 400
LOG = "results/logs/uno/train_stage/tiny.stage1.log"
RECIPE = {
    "base": {"width": 64, "feed_forward": 128, "encoder_layers": 1, "decoder_layers": 1},
    "unseen_word_penalty": 1,
    "beam": 1,
    "stages": [
        {"max_steps": STEPS, "epochs": 1000, "batch_tokens": 100, "validate_every": 10, "patience": 99}
    ],
}


def config(**sources):
    """Each source is a table's name and its other keys."""
    common = {"type": "parallel", "partner": "duo", "filters": {"max_wrong_language": None}}
    entry = {"sources": {name: common | keys for name, keys in sources.items()}, "models": ["tiny"]}
    return {"languages": {"uno": entry}, "recipes": {"tiny": RECIPE}}


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def killed_in_training(folder, settings):
    """Kill the run alone, once it has saved twice. Returns the training log when every job has ended."""
    arguments = command(folder, "results/uno/models/tiny", config=settings)
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, start_new_session=True) as run:
        try:
            wait_until(lambda: run.poll() is not None or len(saves(folder)) >= 2, 600)
            jobs = psutil.Process(run.pid).children(recursive=True)
            run.kill()
            wait_until(lambda: not any(map(is_alive, jobs)), 60)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(run.pid, signal.SIGKILL)
    return (folder / LOG).read_text()


def saves(folder):
    return sorted(folder.glob("results-store/uno/checkpoints/*/[!.]*.pt"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Sets are frozen from a private file, whose name then passes to a free one that shares a pair."""
    folder = tmp_path_factory.mktemp("safety")
    invented.save(folder / "private.tsv", PRIVATE)
    workflow(folder, CORPUS / "test.tsv", config=config(books={"path": "private.tsv"}))
    shared, *_ = read_pairs(folder / CORPUS / "test.tsv")
    invented.save(folder / "free.tsv", [*FREE, Pair(*shared.texts, "A free book")])
    invented.save(folder / "journal.tsv", JOURNAL)
    free = {"path": "free.tsv", "licence": "CC0", "redistributable": True}
    orphan = killed_in_training(folder, config(books=free, journal={"path": "journal.tsv"}))

    *_, earlier, newest = saves(folder)
    with zipfile.ZipFile(newest) as archive:
        tensor = max(archive.filelist, key=lambda member: member.file_size)
    with newest.open("r+b") as file:
        file.seek(tensor.header_offset + 1000)
        file.write(bytes(32_000))
    with warm_jobs(folder) as environment:
        said = workflow(folder, "release", "export", environment=environment)
    steps = [int(path.suffixes[0][1:]) for path in (earlier, newest)]
    return SimpleNamespace(folder=folder, shared=shared, orphan=orphan, steps=steps, said=said)


def test_a_release_holds_only_what_a_permitting_source_holds_now(project):
    release = project.folder / "results/uno/release"
    (record,) = map(json.loads, read_lines(release / "corpus/uno-duo/test.jsonl"))
    assert (record["id"], record["document"]) == (project.shared.id, "A free book")
    private = {text for pair in PRIVATE + JOURNAL for text in pair.texts} - {*project.shared.texts}
    for path in filter(Path.is_file, release.rglob("*")):
        content = path.read_text()
        assert not [text for text in (*private, "titleqx") if text in content], path
    assert "**Withheld:** journal, earlier text of books." in (release / "README.md").read_text()


def test_the_working_report_says_that_it_holds_withheld_text_and_the_releases_holds_none(project):
    for name in ("report.html", "corpus/report.html"):
        working = (project.folder / "results/uno" / name).read_text()
        assert "qx " in working and "it holds withheld text" in working and "earlier text of books" in working
    public = (project.folder / "results/uno/release/report.html").read_text()
    assert "qx" not in public and "Do not share" not in public
    assert all(f'<section id="{name}">' in public for name in ("funnel", "models", "scores"))


def test_a_formula_is_text_in_the_csv_and_exact_elsewhere(project):
    corpus = project.folder / "results/uno/release/corpus/uno-duo"
    assert f"'{FORMULA.partner_text},'{FORMULA.text},," in read_lines(corpus / "train.csv")
    assert FORMULA.text in read_lines(corpus / "train.uno.txt")


def translate(model):
    arguments = [sys.executable, "-m", "parlata", "translate", model, "uno-duo"]
    return subprocess.run(arguments, input=FREE[1].text, capture_output=True, text=True)


def test_an_export_has_no_list_of_withheld_words_and_still_translates(project):
    model, export = (project.folder / "results/uno" / kind / "tiny" for kind in ("models", "exports"))
    assert "qx" in (model / "words.json").read_text() and not (export / "words.json").exists()
    assert "`words.json`" in (export / "README.md").read_text()
    assert translate(export).stdout.count("\n") == 1


def test_a_killed_runs_training_saves_and_stops(project):
    assert "the run that started this job has ended" in project.orphan
    assert f"Stopped after update {project.steps[1]} of {STEPS}" in project.orphan


def test_a_checkpoint_with_a_zeroed_tensor_is_passed_over(project):
    log = (project.folder / LOG).read_text()
    assert f"{project.steps[1]}.pt is damaged" in log and f"Resuming after update {project.steps[0]}\n" in log


def test_weights_are_as_readable_as_any_other_file(project):
    weights = list(project.folder.rglob("*.safetensors"))
    assert weights and {path.stat().st_mode for path in weights} == {
        (project.folder / "free.tsv").stat().st_mode
    }


def test_a_cut_model_is_refused_by_name(project, tmp_path):
    model = shutil.copytree(project.folder / "results/uno/exports/tiny", tmp_path / "tiny")
    os.truncate(model / "ctranslate2/model.bin", 20_000)
    said = translate(model).stderr
    assert "model.bin cannot be loaded" in said and "Traceback" not in said


def test_a_missing_store_stops_the_run_and_the_advice_keeps_the_sets(project, tmp_path):
    folder = shutil.copytree(project.folder, tmp_path / "a copy", ignore=shutil.ignore_patterns("*-store"))
    frozen = (folder / CORPUS / "test.tsv").read_bytes()
    again = (CORPUS / "test.tsv", "--forcerun", "freeze_split")
    said = workflow(folder, *again, succeeds=False)
    assert "missing from the store" in said and "Traceback" not in said
    assert (folder / CORPUS / "test.tsv").read_bytes() == frozen and not (folder / "results-store").exists()

    subprocess.run(re.search("from the results: (.*)", said)[1], shell=True, cwd=folder, check=True)
    workflow(folder, *again)
    assert (folder / CORPUS / "test.tsv").read_bytes() == frozen
    assert (folder / "results-store/uno/splits/uno-duo/v1/manifest.json").exists()


def test_an_endless_line_and_cut_workbooks_are_refused_by_name(tmp_path):
    (tmp_path / "line.tsv.gz").write_bytes(gzip.compress(b"a" * 10**6) * 200)
    book = Workbook()
    for row in (invented.LANGUAGES, *(pair.texts for pair in FREE)):
        book.active.append(row)
    book.save(tmp_path / "cut.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "cut.xlsx") as whole,
        zipfile.ZipFile(tmp_path / "inside.xlsx", "w") as copy,
    ):
        for name in whole.namelist():
            copy.writestr(name, whole.read(name)[: -500 if name.endswith("sheet1.xml") else None])
    os.truncate(tmp_path / "cut.xlsx", 3000)
    files = {"line": "line.tsv.gz", "cut": "cut.xlsx", "inside": "inside.xlsx"}
    settings = config(**{name: {"path": path} for name, path in files.items()})
    said = workflow(tmp_path, "corpus", "--keep-going", config=settings, succeeds=False)
    assert "line.tsv.gz, line 1 is longer than the limit of 10,000,000" in said and "Traceback" not in said
    assert "Error: cut.xlsx" in said and "Error: inside.xlsx" in said
