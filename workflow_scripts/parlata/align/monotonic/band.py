"""Find roughly where the alignment runs, so that only a narrow band needs scoring."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from parlata.align.encoder import Vectors
from parlata.align.monotonic.lexical import LONGEST
from parlata.align.monotonic.side import Array, Side
from parlata.align.monotonic.word_vectors import unit

_REACH = 5000  # How far from the diagonal, in sentences, an anchor is looked for.
_ROWS = 512
_SKETCH = 1024
_MARGIN = 6  # Sentences on each side of the line through the anchors.
_WIDEST = 15  # The same, in both directions, where anchors are far apart.
_STRETCH_ROWS, _STRETCH_COLUMNS = 48, 256
_SHAPES = np.array(
    [(1, 0), (0, 1), *((a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= 7)]
)


class Band(NamedTuple):
    """After `i` of our sentences, between `low[i]` and `high[i]` of theirs have been used."""

    low: Array
    high: Array


def sketches(side: Side) -> Vectors:
    """A cheap vector for each sentence: its words' meanings and spellings, the rare ones counting most."""
    counts = side.word_counts().sign()
    weighted = counts.multiply(np.log((len(side) + 1) / counts.sum(axis=0)).astype(np.float32)).tocsr()
    grams = (weighted @ side.spellings).tocoo()
    signed = np.where(grams.col & _SKETCH, grams.data, -grams.data)
    spellings = sparse.coo_array((signed, (grams.row, grams.col % _SKETCH)), (len(side), _SKETCH)).toarray()
    parts = (unit(weighted @ side.meanings), unit(spellings))
    return unit(np.hstack([part - part.mean(axis=0) for part in parts]))


def find_anchors(ours: Vectors, theirs: Vectors) -> Array:
    """Rows of (i, j): the heaviest chain of sentences that are alike and whose neighbours are too."""
    found = []
    for start in range(0, len(ours), _ROWS):
        middle = start * len(theirs) // len(ours)
        low = max(0, middle - _REACH)
        top = max(0, start - 1)
        alike = ours[top : start + _ROWS + 1] @ theirs[low : middle + _REACH + _ROWS].T
        alike = (alike - alike.mean(axis=1, keepdims=True)) / (alike.std() + 1e-6)
        backed = alike.copy()
        backed[1:, 1:] += alike[:-1, :-1] / 2
        backed[:-1, :-1] += alike[1:, 1:] / 2
        # What the best of this many unrelated sentences would reach by chance.
        chance = 1.2 * np.sqrt(2 * np.log(alike.shape[1])) + 1
        for row in range(start - top, min(len(alike), start - top + _ROWS)):
            likely = np.flatnonzero((backed[row] > chance) & (alike[row] > 2))
            best = likely[np.argsort(-backed[row, likely])[:8]]
            found += [(top + row, low + int(j), float(backed[row, j] - chance)) for j in sorted(best)[::-1]]
    return _heaviest_chain(found, len(theirs))


def _heaviest_chain(points: list[tuple[int, int, float]], width: int) -> Array:
    """`points` rise in i and, within one i, fall in j. A Fenwick tree holds the best chain up to each j."""
    tree = [(0.0, -1)] * (width + 1)
    previous = []
    for index, (_, j, weight) in enumerate(points):
        best, node = (0.0, -1), j
        while node:
            best, node = max(best, tree[node]), node & (node - 1)
        previous.append(best[1])
        node = j + 1
        while node <= width:
            tree[node] = max(tree[node], (best[0] + weight, index))
            node += node & -node
    chain, index = [], max(tree)[1]
    while index >= 0:
        chain.append(points[index][:2])
        index = previous[index]
    return np.array(chain[::-1], int).reshape(-1, 2)


def band_around(points: Array, rows: int, columns: int) -> Band:
    """Every way from one point to the next, and a margin. Long gaps keep only their ends and diagonal."""
    i, j = np.vstack([(0, 0), points, (rows, columns)]).T
    row = np.arange(rows + 1)
    before = np.maximum(np.searchsorted(i, row - _MARGIN, "left") - 1, 0)
    after = np.minimum(np.searchsorted(i, row + _MARGIN, "right"), len(i) - 1)
    early = np.where(row > _WIDEST, np.interp(row - _WIDEST, i, j), 0)
    late = np.interp(row + _WIDEST, i, j)
    low = np.maximum(j[before] - 1, early - _WIDEST).clip(0, columns).astype(int)
    high = np.minimum(j[after] + 1, late + _WIDEST).clip(0, columns).astype(int)
    return Band(np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high))


def links_in(band: Band) -> Iterator[tuple[range, range, Array]]:
    """Every link that the band allows, a stretch at a time, after the sentences that the stretch touches."""
    ours, theirs = len(band.low) - 1, band.high[-1]
    for top in range(0, ours + 1, _STRETCH_ROWS):
        bottom = min(top + _STRETCH_ROWS, ours + 1)
        for left in range(band.low[top], band.high[bottom - 1] + 1, _STRETCH_COLUMNS):
            right = min(left + _STRETCH_COLUMNS, band.high[bottom - 1] + 1)
            grid = np.meshgrid(range(top, bottom), range(left, right), range(len(_SHAPES)), indexing="ij")
            i, j, shape = (axis.ravel() for axis in grid)
            a, b = _SHAPES[shape].T
            inside = _holds(band, i, j) & _holds(band, np.minimum(i + a, ours), j + b) & (i + a <= ours)
            # Reaching one sentence back keeps the last stretch from being empty.
            yield (
                range(max(0, top - 1), min(bottom + LONGEST, ours)),
                range(max(0, left - 1), min(right + LONGEST, theirs)),
                np.column_stack([i, j, a, b])[inside].astype(np.int32),
            )


def _holds(band: Band, i: Array, j: Array) -> Array:
    return (band.low[i] <= j) & (j <= band.high[i])
