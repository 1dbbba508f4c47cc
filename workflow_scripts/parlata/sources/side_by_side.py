"""What a bilingual document's layout says of which paragraph translates which."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from parlata.sources.paragraphs import Paragraph
from parlata.text.scripts import stretched

_SEPARATORS = ("\t", " / ", " | ")
_FEWEST_TURNS = 10
# Values of `length_spread`: about 0.1 in translations, and more in neighbours.
_STEADY, _STEADIER = 0.2, 0.6


def in_columns(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """If one separator parts most paragraphs in two, they are the rows of a table."""
    for separator in _SEPARATORS:
        rows = [_halves(paragraph, separator) for paragraph in paragraphs]
        if 2 * sum(map(bool, rows)) > len(rows):
            return list(_as_cells(paragraphs, rows))
    return paragraphs


def _halves(paragraph: Paragraph, separator: str) -> list[str]:
    parts = [part.strip() for part in paragraph.tabbed.split(separator) if part.strip()]
    is_row = not paragraph.row and len(parts) == 2 and all(any(map(str.isalpha, part)) for part in parts)
    return parts if is_row else []


def _as_cells(paragraphs: list[Paragraph], rows: list[list[str]]) -> Iterator[Paragraph]:
    first_row = max(paragraph.row for paragraph in paragraphs) + 1
    for row, (paragraph, cells) in enumerate(zip(paragraphs, rows, strict=True), start=first_row):
        if not cells:
            yield paragraph
        for column, cell in enumerate(cells, start=1):
            lines = [cell.replace("\t", " ")]
            yield paragraph._replace(lines=lines, locations=paragraph.locations[:1], row=row, column=column)


def shared_numbers(paragraphs: Sequence[Paragraph], sides: Sequence[int | None]) -> list[str]:
    """For each paragraph the row or the turn that it shares with its translation, as a verse's number."""
    placed = list(zip(paragraphs, sides, strict=True))
    ours, theirs = ({x.row for x, side in placed if x.row and side == own} for own in (0, 1))
    rows = ours & theirs
    runs = [
        (side, list(run))
        for side, run in groupby((n for n, side in enumerate(sides) if side is not None), sides.__getitem__)
    ]
    lengths = [(side, sum(len(stretched(paragraphs[n].text)) for n in run)) for side, run in runs]
    turns = {}
    if (leader := _leader(lengths)) is not None:
        led = runs[runs[0][0] != leader :]
        turns = {n: f"turn {index // 2 + 1}" for index, (_, run) in enumerate(led) for n in run}
    return [f"row {x.row}" if x.row in rows else turns.get(n, "") for n, x in enumerate(paragraphs)]


def _leader(runs: list[tuple[int | None, int]]) -> int | None:
    """The language whose runs are clearly as long as the runs after them, and not as those before."""
    if len(runs) <= 2 * _FEWEST_TURNS:
        return None
    spreads = [
        length_spread((a, b) for (side, a), (_, b) in pairwise(runs) if side == leader) for leader in (0, 1)
    ]
    is_clear = min(spreads) < min(_STEADY, _STEADIER * max(spreads)) and max(spreads) > _STEADY
    return int(np.argmin(spreads)) if is_clear else None


def length_spread(lengths: Iterable[tuple[int, int]]) -> float:
    """The median deviation of the log ratio of two lengths."""
    ratios = np.log([one / other for one, other in lengths])
    return float(np.median(abs(ratios - np.median(ratios))))
