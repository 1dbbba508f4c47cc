"""LASER in its own environment, with tiny untrained checkpoints in place of the real ones."""

import os
import subprocess
import sys

import numpy as np
import pytest

from parlata import ROOT
from parlata.align.encoder import load_encoder
from parlata.io.files import write_lines
from parlata.io.tables import read_pairs
from pdfs import PIECES, texts
from support import workflow

TARGET = "results/pms/sources/book/aligned.tsv"


def config(python):
    source = {"type": "documents", "partner": "eng", "path": "book.txt", "partner_path": "book.txt"}
    languages = {code: {"sources": {"book": source}} for code in ("pms", "scn")}
    return {"encoder": {"model": "laser", "laser_python": python}, "languages": languages}


def test_laser_aligns_through_its_own_environment(tmp_path):
    if not (python := os.environ.get("LASER_PYTHON")):
        pytest.skip("set LASER_PYTHON to the Python of an environment made from envs/laser.yaml")
    lines = texts("eng", PIECES)
    write_lines(tmp_path / "book.txt", lines)
    subprocess.run(
        [python, ROOT / "tests/tiny_laser.py", "downloads/laser", "book.txt"], cwd=tmp_path, check=True
    )
    # Untrained weights cannot be measured on real translations.
    workflow(tmp_path, "downloads/encoders/laser", config=config(python))
    (tmp_path / "downloads/scales").mkdir()
    write_lines(tmp_path / "downloads/scales/laser.json", ['{"unrelated": 0.5, "translated": 1}'])

    workflow(tmp_path, TARGET)
    assert [pair.texts for pair in read_pairs(tmp_path / TARGET)] == list(zip(lines, lines, strict=True))
    encoder = load_encoder(tmp_path / "downloads/encoders/laser", threads=1)
    english, piedmontese, sicilian = (encoder.embed(lines[:5], code) for code in ("eng", "pms", "scn"))
    assert np.array_equal(english, piedmontese)
    assert not np.allclose(english, sicilian, atol=0.05)
    assert encoder.embed(lines[2:3], "scn")[0] == pytest.approx(sicilian[2], abs=1e-4)


def test_without_its_environment_the_error_says_what_to_do(tmp_path):
    write_lines(tmp_path / "book.txt", ["A line."])
    printed = workflow(tmp_path, TARGET, config=config(sys.executable), succeeds=False)
    assert "Error: LASER needs its own environment: add --sdm conda" in printed
