"""Samples that are the same for every seed, and change little when their corpus grows."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from parlata.io.files import short_digest
from parlata.io.tables import read_table
from parlata.text.words import split_tokens

Item = TypeVar("Item")


def fixed_sample(
    items: Sequence[Item], limit: int | None, texts: Callable[[Item], Sequence[str]]
) -> Sequence[Item]:
    if not limit or len(items) <= limit:
        return items
    return sorted(items, key=lambda item: short_digest(*sorted(texts(item))))[:limit]


def sentences_in(
    mono: Path, language: str, limit: int | None, min_words: int = 1
) -> Sequence[dict[str, str]]:
    """Rows of corpus/mono.tsv."""
    rows = [
        row
        for row in read_table(mono)
        if row["language"] == language and len(split_tokens(row["text"])) >= min_words
    ]
    return fixed_sample(rows, limit, lambda row: [row["text"]])
