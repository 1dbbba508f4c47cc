"""Paths through a set of possible links: the best one, and how likely each link is."""

from typing import NamedTuple

import numpy as np
from numba import njit

from parlata.align.monotonic.side import Array


def is_skip(links: Array) -> Array:
    """A link is a row of (i, j, a, b): our `a` sentences from i, their `b` from j. A skip has only one."""
    return (links[:, 2] == 0) | (links[:, 3] == 0)


class Posterior(NamedTuple):
    probabilities: Array  # Of each link.
    gaps: float  # The expected number of runs of skips,
    turns: float  # and of times that one changes sides.
    log_total: float  # Of all paths' weights.


class Lattice:
    """Each point (i, j) is three nodes, reached by a link, by skipping ours and by skipping theirs.

    That lets the first skip of a run cost more than the next, since untranslated text comes in stretches.
    Changing sides within a run costs too, or the many orders of the same skips would outweigh a link.
    """

    def __init__(self, links: Array) -> None:
        """`links` are sorted by (i, j), and some path through them leads from the start to the end."""
        i, j, a, b = links.T
        width = np.int64((j + b).max() + 1)
        tails, heads = i * width + j, (i + a) * width + j + b
        points = np.union1d(np.unique(tails), np.unique(heads))
        self._tails, self._heads = (np.searchsorted(points, ends).astype(np.int32) for ends in (tails, heads))
        self._kinds = ((b == 0) + 2 * (a == 0)).astype(np.int8)
        self._points = len(points)

    def posterior(self, scores: Array, gap: float, turn: float) -> Posterior:
        """Shares of all paths, where a path weighs the exponential of its summed scores."""
        # The score of a step of each kind (rows) after one of each kind (columns).
        changes = np.array([[0, 0, 0], [gap, 0, turn], [gap, turn, 0]], float)
        edges = self._tails, self._heads, self._kinds, scores.astype(float)
        shares, steps, log_total = _forward_backward(*edges, changes, self._points)
        return Posterior(shares.clip(0, 1), steps[1:, 0].sum(), steps[1, 2] + steps[2, 1], log_total)

    def best_path(self, gains: Array) -> Array:
        """The rows, in order, of the links whose gains have the highest sum."""
        ways_in = _ways_in(self._tails, self._heads, gains.astype(float), self._points)
        path, point = [], self._points - 1
        while point:
            path.append(ways_in[point])
            point = self._tails[path[-1]]
        return np.array(path[::-1])


@njit(cache=True)
def _log_add(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + np.log1p(np.exp(low - high)) if low > high - 30 else high


@njit(cache=True)
def _forward_backward(
    tails: Array, heads: Array, kinds: Array, scores: Array, changes: Array, points: int
) -> tuple[Array, Array, float]:
    forward, backward = np.full((points, 3), -np.inf), np.full((points, 3), -np.inf)
    forward[0, 0] = backward[-1, 0] = backward[-1, 1] = backward[-1, 2] = 0
    for row in range(len(tails)):
        for before in range(3):
            score = forward[tails[row], before] + changes[kinds[row], before] + scores[row]
            forward[heads[row], kinds[row]] = _log_add(forward[heads[row], kinds[row]], score)
    total = _log_add(forward[-1, 0], _log_add(forward[-1, 1], forward[-1, 2]))
    shares, steps = np.zeros(len(tails)), np.zeros((3, 3))
    for row in range(len(tails) - 1, -1, -1):
        for before in range(3):
            score = changes[kinds[row], before] + scores[row] + backward[heads[row], kinds[row]]
            backward[tails[row], before] = _log_add(backward[tails[row], before], score)
            share = np.exp(forward[tails[row], before] + score - total)
            shares[row] += share
            steps[kinds[row], before] += share
    return shares, steps, total


@njit(cache=True)
def _ways_in(tails: Array, heads: Array, gains: Array, points: int) -> Array:
    best, ways_in = np.full(points, -np.inf), np.zeros(points, np.int64)
    best[0] = 0
    for row in range(len(tails)):
        if best[tails[row]] + gains[row] > best[heads[row]]:
            best[heads[row]], ways_in[heads[row]] = best[tails[row]] + gains[row], row
    return ways_in
