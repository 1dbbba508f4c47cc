"""Respell text by the rules in a language's pack."""

from collections.abc import Sequence
from typing import Literal

Space = Literal["raw", "std", "full", "tokenized", "folded"]


def respell(texts: Sequence[str], language: str, space: Space) -> list[str]:
    return list(texts)


def spaces(language: str) -> tuple[Space, ...]:
    """The spaces for which the language's pack has rules, after `raw`."""
    return ("raw",)
