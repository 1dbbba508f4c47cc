"""Margins, mutual best matches, and the decoys that show what a false match looks like."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlata.align.grams import Matrix
from parlata.align.surface import UNRELATED

Indices = NDArray[np.intp]

_RIVALS = 2
_RULED_OUT = -10.0


class Matches(NamedTuple):
    rows: Indices
    columns: Indices
    margins: Matrix


def margins(similarity: Matrix, weakest_rival: float) -> Matrix:
    """Each cell less the mean of its nearest rivals, in its row and in its column.

    No rival counts as weaker than `weakest_rival`, or any match in a very short article would stand out.
    """

    def rivals(matrix: Matrix) -> Matrix:
        padded = np.full((len(matrix), matrix.shape[1] + _RIVALS), weakest_rival, np.float32)
        np.maximum(matrix, weakest_rival, out=padded[:, _RIVALS:])
        best = np.partition(padded, -_RIVALS - 1, axis=1)[:, -_RIVALS - 1 :]
        return (best.sum(axis=1, keepdims=True) - np.maximum(matrix, best[:, :1])) / _RIVALS

    return similarity - (rivals(similarity) + rivals(similarity.T).T) / 2


def usual_rival(similarities: Iterable[Matrix]) -> float:
    """The median similarity of a sentence's second nearest."""
    sides = (side for matrix in similarities for side in (matrix, matrix.T) if side.shape[1] > 1)
    seconds = [np.partition(side, -2, axis=1)[:, -2].copy() for side in sides]
    return float(np.median(np.concatenate(seconds))) if seconds else UNRELATED


def mutual_best(margin: Matrix) -> Matches:
    best = margin.argmax(axis=1)
    rows = np.flatnonzero(margin.argmax(axis=0)[best] == np.arange(len(margin)))
    return Matches(rows, best[rows], margin[rows, best[rows]])


def decoys(similarity: Matrix, best: Matches, weakest_rival: float) -> Matrix:
    """For each row, the margin of the match that it wins once the `best` are ruled out; or NaN."""
    without = similarity.copy()
    without[best.rows, best.columns] = _RULED_OUT
    found = mutual_best(margins(without, weakest_rival))
    by_row = np.full(len(similarity), np.nan, np.float32)
    by_row[found.rows] = np.where(without[found.rows, found.columns] > _RULED_OUT, found.margins, np.nan)
    return by_row
