"""Parlata: corpora, translation models and scores for languages with little data."""

from pathlib import Path

# The folder that holds the Snakefile, config/ and resources/.
ROOT = Path(__file__).resolve().parents[2]
# The config that a run takes from its working directory when it is given none.
PROJECT_FILE = "parlata.yaml"
