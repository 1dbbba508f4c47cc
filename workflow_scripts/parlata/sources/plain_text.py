"""Sentences from a text file."""

from collections.abc import Iterator
from pathlib import Path

from parlata.io.notes import Notes
from parlata.sources.bitext import Sentence
from parlata.sources.formats import plain
from parlata.sources.running_text import sentences_in


def read_sentences(path: Path, language: str, one_sentence_per_line: bool) -> Iterator[Sentence]:
    read = plain.read_unwrapped if one_sentence_per_line else plain.read_text
    return sentences_in(read(path, Notes()), language)
