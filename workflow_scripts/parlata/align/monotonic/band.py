"""The narrow band around a route, whose links alone need scoring."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from parlata.align.monotonic.lexical import LONGEST
from parlata.align.monotonic.side import Array

_MARGIN = 6  # Sentences on each side of the route.
_WIDEST = 15  # The same, in both directions, where the route has no links.
_SMALL = 2500  # With no more pairs of sentences than this, the route is unsure and all of them are scored.
_STRETCH_ROWS, _STRETCH_COLUMNS = 48, 256
_SHAPES = np.array(
    [(1, 0), (0, 1), *((a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= 7)]
)


class Band(NamedTuple):
    """After `i` of our sentences, between `low[i]` and `high[i]` of theirs have been used."""

    low: Array
    high: Array


def band_around(points: Array, rows: int, columns: int) -> Band:
    """Every way from one point to the next, and a margin. Long gaps keep only their ends and diagonal."""
    if rows * columns <= _SMALL:
        return Band(np.zeros(rows + 1, int), np.full(rows + 1, columns))
    i, j = np.vstack([(0, 0), points, (rows, columns)]).T
    row = np.arange(rows + 1)
    before = np.maximum(np.searchsorted(i, row - _MARGIN, "left") - 1, 0)
    after = np.minimum(np.searchsorted(i, row + _MARGIN, "right"), len(i) - 1)
    early = np.where(row > _WIDEST, np.interp(row - _WIDEST, i, j), 0)
    late = np.interp(row + _WIDEST, i, j)
    low = np.maximum(j[before] - 1, early - _WIDEST).clip(0, columns).astype(int)
    high = np.minimum(j[after] + 1, late + _WIDEST).clip(0, columns).astype(int)
    return Band(np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high))


def links_in(band: Band) -> Iterator[Array]:
    """Every link that the band allows, a stretch at a time."""
    ours = len(band.low) - 1
    for top in range(0, ours + 1, _STRETCH_ROWS):
        bottom = min(top + _STRETCH_ROWS, ours + 1)
        for left in range(band.low[top], band.high[bottom - 1] + 1, _STRETCH_COLUMNS):
            right = min(left + _STRETCH_COLUMNS, band.high[bottom - 1] + 1)
            i, j = np.mgrid[top:bottom, left:right].reshape(2, -1)
            points = np.column_stack([i, j])[_holds(band, i, j)]
            links = np.hstack([points.repeat(len(_SHAPES), axis=0), np.tile(_SHAPES, (len(points), 1))])
            i, j, a, b = links.T
            yield links[(i + a <= ours) & _holds(band, np.minimum(i + a, ours), j + b)].astype(np.int32)


def stretches(links: Array) -> list[Array]:
    """The rows of these links, in groups that each touch few sentences."""
    groups = links[:, 0] // _STRETCH_ROWS * (1 << 24) + links[:, 1].astype(np.int64)
    order = np.argsort(groups, kind="stable")
    firsts = groups[order][np.searchsorted(groups[order], groups[order] >> 24 << 24)]
    parts = firsts + (groups[order] - firsts) // _STRETCH_COLUMNS
    return np.split(order, np.flatnonzero(np.diff(parts)) + 1) if len(links) else []


def _holds(band: Band, i: Array, j: Array) -> Array:
    return (band.low[i] <= j) & (j <= band.high[i])
