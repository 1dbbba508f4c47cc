"""Respell text by the rules in a language's pack.

Rules, and the libraries that read them, are loaded on first use: importing this module costs nothing.
"""

from collections.abc import Sequence
from typing import Literal, get_args

Space = Literal["raw", "std", "full", "tokenized", "folded"]


def respell(texts: Sequence[str], language: str, space: Space) -> list[str]:
    """Each text in that space. Pass many at once: the rules are prepared for each call."""
    if space == "raw":
        return list(texts)
    from parlata.text.spelling_rules import rules_of, steps_of
    from parlata.text.spelling_steps import apply_steps

    return apply_steps(texts, steps_of(language, space), rules_of(language).guards, language)


def spaces(language: str) -> tuple[Space, ...]:
    """The spaces for which the language's pack has rules, after `raw`."""
    from parlata.text.spelling_rules import rules_of

    return tuple(space for space in get_args(Space) if space == "raw" or getattr(rules_of(language), space))
