"""Align two texts that say the same things in the same order. docs/alignment.md gives the method."""
