"""Fit the aligner's weights: `python -m parlata.align.fitting FOLDER`. See docs/alignment.md."""
