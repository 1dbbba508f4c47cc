"""Fetching first, then running with no network. test_slurm.py runs the demo with the network cut."""

import shutil
from pathlib import Path

import pytest
import yaml

import invented
import toy_jobs
from parlata.runtime.environment import main_environment, pins
from server import NO_NETWORK, serving
from support import workflow


def test_after_fetch_no_rule_connects_and_a_missing_download_names_the_command(tmp_path, monkeypatch):
    invented.save(tmp_path / "served.tsv", invented.pairs(50))
    with serving() as server:
        server.files["/pairs.tsv"] = (tmp_path / "served.tsv").read_bytes()
        source = {"type": "parallel", "partner": "duo", "url": f"{server.url}/pairs.tsv"}
        workflow(tmp_path, "fetch", config={"languages": {"uno": {"sources": {"web": source}}}})
    monkeypatch.setenv("PYTHONPATH", toy_jobs.starting_with(tmp_path, NO_NETWORK)["PYTHONPATH"])
    pairs = "results/uno/sources/web/pairs.tsv"
    assert "Tried to connect" not in workflow(tmp_path, pairs)

    shutil.rmtree(tmp_path / "downloads")
    said = workflow(tmp_path, pairs, "--forceall", succeeds=False)
    assert "Tried to connect" in said and "run `./run fetch` or `parlata fetch`" in said


@pytest.mark.parametrize("uses_conda", [False, True])
def test_conda_is_given_the_pins_themselves(tmp_path, monkeypatch, uses_conda):
    monkeypatch.chdir(tmp_path)
    packages = yaml.safe_load(Path(main_environment(uses_conda)).read_text())["dependencies"][-1]["pip"]
    assert packages == (pins() if uses_conda else ["-r requirements.txt"])
    assert len(list(tmp_path.iterdir())) == uses_conda
