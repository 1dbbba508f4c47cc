"""The error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ParlataError(Exception):
    """A problem that the user can fix. The message names the file or key, and the cause."""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that points from a mistyped name to the nearest right one."""
    names = list(choices)
    if not names:
        return "None is defined."
    close = get_close_matches(wrong.lower(), names, n=1)
    if close:
        return f"Did you mean '{close[0]}'?"
    nearest = get_close_matches(wrong.lower(), names, n=1, cutoff=0)[0]
    return f"The nearest is '{nearest}'; the choices are {', '.join(names)}."
