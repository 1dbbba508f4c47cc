"""The words of a mined pair that have no counterpart on the other side, as cells of its table."""

from collections.abc import Iterable

Span = tuple[int, int]  # A slice of a text.
# For the table's first text, and for its second.
COLUMNS = ("unmatched", "partner_unmatched")


def cell(spans: Iterable[Span]) -> str:
    """For example `12-31 40-47`."""
    return " ".join(f"{start}-{end}" for start, end in spans)


def pieces(text: str, spans: str) -> list[tuple[str, bool]]:
    """The whole text in order, and for each piece whether the cell `spans` marks it."""
    cuts = [0, *(int(cut) for span in spans.split() for cut in span.split("-")), len(text)]
    cut_up = [(text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1)]
    return [(piece, marked) for piece, marked in cut_up if piece]
