"""Phrase-based translation: a table of phrases, a model of spelling, and n-gram language models."""

PHRASES = "phrases"  # Its folder inside a model's.
PHRASES_RECORD = "phrases.json"
