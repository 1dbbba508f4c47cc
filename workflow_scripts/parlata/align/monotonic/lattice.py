"""Paths through a set of possible links: the best one, and how likely each link is."""

from math import exp, inf, log1p

import numpy as np

from parlata.align.monotonic.side import Array

_EDGES_AT_ONCE = 100_000


def is_skip(links: Array) -> Array:
    """A link is a row of (i, j, a, b): our `a` sentences from i, their `b` from j. A skip has only one."""
    return (links[:, 2] == 0) | (links[:, 3] == 0)


class Lattice:
    """Each point (i, j) is three nodes, reached by a link, by skipping ours and by skipping theirs.

    That lets the first skip of a run cost more than the next, since untranslated text comes in stretches.
    Changing sides within a run costs too, or the many orders of the same skips would outweigh a link.
    """

    def __init__(self, links: Array) -> None:
        """`links` are sorted by (i, j), and some path through them leads from the start to the end."""
        i, j, a, b = links.T.astype(np.int64)
        width = (j + b).max() + 1
        points, ends = np.unique([i * width + j, (i + a) * width + j + b], return_inverse=True)
        self._tails, self._heads = ends.reshape(2, -1)
        self._kinds = (b == 0) + 2 * (a == 0)
        self._points = len(points)

    def probabilities(self, scores: Array, gap: float, turn: float) -> Array:
        """Each link's share of all paths, where a path weighs the exponential of its summed scores."""
        # The score of a step of each kind (rows) after one of each kind (columns).
        changes = np.array([[0, 0, 0], [gap, 0, turn], [gap, turn, 0]])
        edges = (scores[:, None] + changes[self._kinds]).ravel()
        tails, heads = (
            (3 * self._tails[:, None] + range(3)).ravel(),
            np.repeat(3 * self._heads + self._kinds, 3),
        )
        forward = _log_sums(tails, heads, edges, [0.0] + [-inf] * (3 * self._points - 1))
        backward = _log_sums(
            heads[::-1], tails[::-1], edges[::-1], [-inf] * (3 * self._points - 3) + [0.0] * 3
        )
        shares = np.exp(forward[tails] + edges + backward[heads] - backward[0])
        return shares.reshape(-1, 3).sum(axis=1).clip(0, 1)

    def best_path(self, gains: Array) -> Array:
        """The rows, in order, of the links whose gains have the highest sum."""
        tails, heads = self._tails.tolist(), self._heads.tolist()
        best, way_in = [0.0] + [-inf] * (self._points - 1), [0] * self._points
        for row, (tail, head, gain) in enumerate(zip(tails, heads, gains.tolist(), strict=True)):
            if best[tail] + gain > best[head]:
                best[head], way_in[head] = best[tail] + gain, row
        path, point = [], len(best) - 1
        while point:
            path.append(way_in[point])
            point = tails[path[-1]]
        return np.array(path[::-1])


def _log_sums(tails: Array, heads: Array, scores: Array, sums: list[float]) -> Array:
    """Carry the nodes' `sums` along the edges, in order."""
    for start in range(0, len(tails), _EDGES_AT_ONCE):
        edges = (column[start : start + _EDGES_AT_ONCE].tolist() for column in (tails, heads, scores))
        for tail, head, score in zip(*edges, strict=True):
            new, old = sums[tail] + score, sums[head]
            if new > old:
                sums[head] = new + log1p(exp(old - new))
            elif new > old - 20:
                sums[head] = old + log1p(exp(new - old))
    return np.array(sums)
