"""A phrase-based model is trained, kept, scored, reported and exported like any other."""

import subprocess
import sys

import pytest

import invented
from parlata.io.files import read_json
from parlata.io.tables import read_table
from support import workflow
from warm import warm_jobs


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    sources = {
        name: {"type": "parallel", "partner": "duo", "redistributable": name == "free", "licence": "CC0"}
        | {"path": invented.save(folder / f"{name}.tsv", invented.pairs(count, count, vocabulary=60))}
        for name, count in (("free", 400), ("private", 50))
    }
    entry = {"sources": sources, "training_sets": {"open": ["free"]}, "models": ["phrases", "shared"]}
    recipes = {"shared": {"phrases": {"training_set": "open", "limit": 200}, "beam": 2}}
    with warm_jobs(folder) as environment:
        config = {"languages": {"uno": entry}, "recipes": recipes}
        workflow(folder, "uno", "export", config=config, environment=environment)
    return folder


def parlata(folder, *arguments, text=None):
    command = [sys.executable, "-m", "parlata", *arguments]
    return subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True)


def test_it_is_scored_reported_and_kept(project):
    rows = [row for row in read_table(project / "results/uno/scores.tsv") if row["metric"] == "chrF"]
    own = {row["direction"]: float(row["score"]) for row in rows if row["model"] == "phrases"}
    assert own.keys() == {"uno-duo", "duo-uno"} and min(own.values()) > 95
    assert "phrase pairs" in (project / "results/uno/report.html").read_text()
    listed = parlata(project, "models", "--configfile=config.yaml").stdout
    assert listed.count("in use") == 2 and "phrases" in listed


def test_its_export_opens_with_the_verdict_and_translates(project):
    export = project / "results/uno/exports/shared"
    record, card = read_json(export / "training.json"), (export / "README.md").read_text()
    assert {(count["source"], count["pairs"]) for count in record["phrases"]["data"]} == {("free", 200)}
    assert record["beam"] == 2 and "beam" not in read_json(
        project / "results/uno/models/shared/training.json"
    )
    verdict = card.partition("# shared\n")[2].partition("A translation model")[0]
    assert (
        "Better than copying" in verdict and "shared on test uno-duo" in verdict and "phrases" not in verdict
    )
    (pair,) = invented.pairs(1, seed=7, vocabulary=60)
    assert (
        parlata(project, "translate", export, "uno-duo", text=pair.texts[0]).stdout.strip() == pair.texts[1]
    )


def test_phrases_of_withheld_text_are_not_exported(project):
    export = project / "results/uno/exports/phrases"
    assert {path.name for path in export.glob("[!.]*")} == {
        "README.md",
        "training.json",
        "scores.tsv",
        "comparisons.tsv",
    }
    assert "`phrases/` is left out" in (export / "README.md").read_text()
    assert "is not a finished model" in parlata(project, "translate", export, "uno-duo", text="a").stderr
