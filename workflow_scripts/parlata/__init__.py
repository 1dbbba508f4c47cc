"""Parlata: corpora, translation models and scores for languages with little data."""

from pathlib import Path

# The folder that holds the Snakefile, config/ and resources/.
ROOT = Path(__file__).resolve().parents[2]
