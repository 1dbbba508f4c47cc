"""Find roughly where the alignment runs, so that only a narrow band needs scoring."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from parlata.align.encoder import Vectors
from parlata.align.monotonic.side import Array, Side
from parlata.align.monotonic.word_vectors import unit

_REACH = 5000  # How far from the diagonal, in sentences, an anchor is looked for.
_ROWS = 512
_SKETCH = 1024
_MARGIN = 6  # Sentences on each side of the line through the anchors.
_WIDEST = 40  # The same, where anchors are far apart.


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


def anchors(ours: Vectors, theirs: Vectors) -> Array:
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
    centre = np.interp(row, i, j)
    early, late = np.r_[0, centre[:-1]], np.r_[centre[1:], columns]
    low = np.maximum(j[before] - 1, early - _WIDEST).clip(0, columns).astype(int)
    high = np.minimum(j[after] + 1, late + _WIDEST).clip(0, columns).astype(int)
    return Band(np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high))
