"""COMET in its own environment, with a tiny untrained model in place of the real one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import invented
from parlata import ROOT
from parlata.io.files import write_lines
from parlata.io.tables import read_table
from support import workflow

PAIRS = invented.pairs(30)
TARGET = "results/uno/scores/outside.duo-uno.sentences.tsv"


def project(folder, python):
    write_lines(folder / "source.txt", (pair.partner_text for pair in PAIRS))
    write_lines(folder / "reference.txt", (pair.text for pair in PAIRS))
    write_lines(folder / "output.txt", (pair.text[5:] for pair in PAIRS))
    given = {"partner": "duo", "path": "reference.txt", "partner_path": "source.txt"}
    output = {"test_set": "outside", "direction": "duo-uno", "path": "output.txt"}
    entry = {
        "sources": {"unused": {"type": "parallel", **given}},
        "test_sets": {"outside": given},
        "evaluation": {
            "systems": {"mine": {"outputs": [output]}},
            "comet": {"model": "tiny", "python": python},
        },
    }
    return {"languages": {"uno": entry}}


def test_the_scores_are_those_of_comets_own_command(tmp_path):
    if not (python := os.environ.get("COMET_PYTHON")):
        pytest.skip("set COMET_PYTHON to the Python of an environment made from envs/comet.yaml")
    config = project(tmp_path, python)
    subprocess.run([python, ROOT / "tests/tiny_comet.py", "tiny", "reference.txt"], cwd=tmp_path, check=True)
    workflow(tmp_path, TARGET, config=config)
    rows = [row for row in read_table(tmp_path / TARGET) if row["metric"] == "COMET"]

    options = "-s source.txt -r reference.txt -t source.txt output.txt --gpus 0 --to_json theirs.json"
    command = [Path(python).with_name("comet-score"), "--model", "tiny/checkpoints/model.ckpt"]
    subprocess.run([*command, *options.split()], cwd=tmp_path, check=True)
    theirs = [
        line["COMET"] for own in json.loads((tmp_path / "theirs.json").read_text()).values() for line in own
    ]
    assert len({round(score, 3) for score in theirs}) > 10
    # Its command computes in half precision.
    assert [float(row["score"]) for row in rows] == pytest.approx(theirs, abs=5e-4)


def test_fetch_gets_everything_and_says_when_the_environment_is_missing(tmp_path):
    config = project(tmp_path, sys.executable)
    printed = workflow(tmp_path, "fetch", config=config, succeeds=False)
    assert "Error: COMET needs its model, and its own environment" in printed

    entry = config["languages"]["uno"]
    entry["diagnostics"] = {"texts": {"uno": "http://localhost/diagnosed.txt", "duo": "source.txt"}}
    entry["evaluation"]["systems"]["mine"]["trained_on"] = ["http://localhost/trained.txt"]
    plan = workflow(tmp_path, "fetch", "-n", config=config)
    assert all(name in plan for name in ("diagnosed.txt", "trained.txt", "downloads/comet/tiny"))


def test_it_is_held_to_its_gpu_like_any_other_job(tmp_path):
    worker = tmp_path / "stand-in"
    worker.write_text(
        '#!/bin/sh\nmkdir -p "$3"\necho "It sees [$CUDA_VISIBLE_DEVICES]"\n[ "$2" = prepare ]\n'
    )
    worker.chmod(0o755)
    config, card = project(tmp_path, str(worker)), {"CUDA_VISIBLE_DEVICES": "99"}
    for gpus, said in ((0, "It sees []"), (1, "given a GPU and cannot use it")):
        options = "--resources", f"gpu={gpus}"
        assert said in workflow(tmp_path, TARGET, *options, config=config, succeeds=False, environment=card)
