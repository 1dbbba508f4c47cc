"""No trained model is lost, and none is trained twice. The project starts as release 0.3.0 left it."""

import shutil
import subprocess
import sys

import pytest
from lxml import html

import invented
from parlata import ROOT
from parlata.config.reading import read_yaml
from parlata.io.files import file_digest
from parlata.io.tables import read_table
from support import workflow
from warm import warm_jobs

OLD = ROOT / "tests/stored/project-0.3.0"
MODEL = "results/uno/models/tiny"
OLD_WEIGHTS = file_digest(OLD / MODEL / "model.safetensors")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store") / "my prögetto"
    shutil.copytree(
        OLD, folder, copy_function=shutil.copy
    )  # As `cp -r` does, it gives every file a new date.
    with warm_jobs(folder) as environment:
        return folder, workflow(folder, MODEL, environment=environment)


@pytest.fixture(scope="module")
def grown(upgraded, tmp_path_factory):
    """A clone, with the store and no results, to which one pair is added."""
    folder = tmp_path_factory.mktemp("store") / "clone"
    shutil.copytree(upgraded[0], folder, ignore=shutil.ignore_patterns("results", ".snakemake"))
    with warm_jobs(folder) as environment:
        workflow(folder, MODEL, environment=environment)
        assert weights(folder / MODEL) == OLD_WEIGHTS and not any(trained(folder))
        with (folder / "pairs.tsv").open("a") as table:
            print(*invented.pairs(1, seed=9)[0].texts, "new book", sep="\t", file=table)
        return folder, workflow(folder, "uno", environment=environment)


def weights(model):
    return file_digest(model / "model.safetensors")


def trained(folder):
    logs = [folder / f"results/logs/uno/train_stage/tiny.stage{number}.log" for number in (1, 2)]
    return ["Update " in log.read_text() for log in logs]


def models(folder, *arguments, succeeds=True):
    command = [sys.executable, "-m", "parlata", "models", *arguments, f"--directory={folder}"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode == 0) == succeeds and "Traceback" not in run.stderr, run.stderr
    return run.stdout + run.stderr


def versions(folder):
    """The newest first, each with its line of the list."""
    return {line.split()[2]: line for line in models(folder).splitlines()[1:-1]}


def test_an_upgrade_keeps_the_frozen_sets_and_the_model_and_trains_nothing(upgraded):
    folder, said = upgraded
    assert "rule read_parallel" in said and "rule train_stage" in said
    assert weights(folder / MODEL) == OLD_WEIGHTS and not any(trained(folder))
    for name in ("valid.tsv", "test.tsv"):
        frozen = OLD / "results-store/uno/splits/uno-duo/v1" / name
        assert (folder / "results/uno/corpus/uno-duo" / name).read_bytes() == frozen.read_bytes()
    (line,) = versions(folder).values()
    scores = read_table(OLD / "results/uno/scores.tsv")
    assert next(row["score"] for row in scores if (row["model"], row["metric"]) == ("tiny", "chrF")) in line


def test_weights_that_an_old_store_holds_only_as_checkpoints_are_not_trained_again(tmp_path):
    folder = shutil.copytree(OLD, tmp_path / "clone", ignore=shutil.ignore_patterns("results"))
    with warm_jobs(folder) as environment:
        workflow(folder, MODEL, environment=environment)
    assert weights(folder / MODEL) == OLD_WEIGHTS and not any(trained(folder))


def test_a_dry_run_says_which_setting_will_retrain_a_model(upgraded, tmp_path):
    folder = shutil.copytree(upgraded[0], tmp_path / "copy")
    assert "Nothing to be done" in workflow(folder, MODEL, "-n")
    config = read_yaml(folder / "parlata.yaml")
    config["recipes"]["tiny"]["stages"][1]["max_steps"] = 5
    said = workflow(folder, MODEL, "-n", config=config)
    assert "'tiny' will be retrained, because its recipe has changed (stage 2 max_steps: 4 -> 5)" in said
    assert said.count("rule train_stage:") == 1


def test_one_added_pair_retrains_and_the_report_compares_with_the_kept_model(grown):
    folder, said = grown
    new, old = versions(folder)
    assert all(trained(folder)) and weights(folder / MODEL) != OLD_WEIGHTS
    assert weights(folder / "results-store/uno/models/tiny" / old) == OLD_WEIGHTS
    start = said.partition("rule read_parallel")[0]
    assert "rebuilds the source 'books'" in start and f"{old} stays in the store" in start
    assert f"model tiny: version {new}, newly trained" in said
    assert not list(folder.glob("results-store/uno/checkpoints/tiny*/*"))

    _, present, earlier = html.parse(folder / "results/uno/report.html").findall(".//*[@class='versions']/tr")
    scores = read_table(OLD / "results/uno/scores.tsv")
    chrf = [row["score"] for row in scores if (row["model"], row["metric"]) == ("tiny", "chrF")]
    assert (present[0].text, earlier[0].text) == (new, old) and int(present[3].text) == int(
        earlier[3].text
    ) + 2
    assert [cell.text.strip() for cell in earlier[4:]] == chrf


def test_a_restored_model_stays_until_that_is_undone_and_then_can_be_deleted(grown, tmp_path):
    folder = shutil.copytree(grown[0], tmp_path / "copy")
    new, old = versions(folder)
    assert f"It has {new}, {old}." in models(folder, "restore", "uno", "tiny", "12345678", succeeds=False)
    scores = versions(folder)[old].partition("test@")[2]
    models(folder, "restore", "uno", "tiny", old)
    assert weights(folder / MODEL) == OLD_WEIGHTS
    assert versions(folder)[old].endswith(f"restored  test@{scores}")
    plan = workflow(folder, "uno", "-n", "--forceall")
    assert "rule translate_test_set" in plan and "rule train_stage" not in plan
    assert "nothing was deleted" in models(folder, "delete", "uno", "tiny", new, old, succeeds=False)

    models(folder, "restore", "uno", "tiny", "--undo")
    with warm_jobs(folder) as environment:
        workflow(folder, MODEL, environment=environment)
    assert weights(folder / MODEL) == weights(grown[0] / MODEL)
    models(folder, "delete", "--old")
    assert list(versions(folder)) == [new]
    assert len(list(folder.glob("results-store/uno/stages/*/weights.safetensors"))) == 2
