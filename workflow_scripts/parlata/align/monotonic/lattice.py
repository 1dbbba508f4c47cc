"""Paths through a set of possible links: the best one, and how likely each link is."""

from math import exp, inf, log1p

import numpy as np

from parlata.align.monotonic.side import Array


def is_skip(links: Array) -> Array:
    """A link is a row of (i, j, a, b): our `a` sentences from i, their `b` from j. A skip has only one."""
    return (links[:, 2] == 0) | (links[:, 3] == 0)


class Lattice:
    """Each point (i, j) is two nodes, one reached by a link and one by a skip, and so each link is two edges.

    That lets the first skip of a run cost more than the next: untranslated text comes in stretches.
    """

    def __init__(self, links: Array) -> None:
        """`links` are sorted by (i, j), and some path through them leads from the start to the end."""
        i, j, a, b = links.T.astype(np.int64)
        width = (j + b).max() + 1
        points, ends = np.unique([i * width + j, (i + a) * width + j + b], return_inverse=True)
        tails, heads = ends.reshape(2, -1)
        after_skip, skips = np.tile([0, 1], len(links)), np.repeat(is_skip(links), 2)
        self._tails = np.repeat(2 * tails, 2) + after_skip
        self._heads = np.repeat(2 * heads, 2) + skips
        self._opens_gap = skips & (after_skip == 0)
        self._size = 2 * len(points)
        self._ends = [self._size - 2, self._size - 1]

    def probabilities(self, scores: Array, gap_score: float) -> Array:
        """Each link's share of all paths, where a path weighs the exponential of its summed scores."""
        edges = np.repeat(scores, 2) + gap_score * self._opens_gap
        forward = self._sums(self._tails, self._heads, edges, [0])
        backward = self._sums(self._heads[::-1], self._tails[::-1], edges[::-1], self._ends)
        shares = np.exp(forward[self._tails] + edges + backward[self._heads] - backward[0])
        return shares.reshape(-1, 2).sum(axis=1).clip(0, 1)

    def _sums(self, tails: Array, heads: Array, scores: Array, origins: list[int]) -> Array:
        sums = [-inf] * self._size
        for origin in origins:
            sums[origin] = 0.0
        for tail, head, score in zip(tails.tolist(), heads.tolist(), scores.tolist(), strict=True):
            new, old = sums[tail] + score, sums[head]
            if new > old:
                sums[head] = new + log1p(exp(old - new))
            elif new > old - 30:
                sums[head] = old + log1p(exp(new - old))
        return np.array(sums)

    def best_path(self, gains: Array) -> Array:
        """The rows, in order, of the links whose gains have the highest sum."""
        tails, heads = (self._tails[::2] // 2).tolist(), (self._heads[::2] // 2).tolist()
        best, way_in = [0.0] + [-inf] * (self._size // 2 - 1), [0] * (self._size // 2)
        for row, (tail, head, gain) in enumerate(zip(tails, heads, gains.tolist(), strict=True)):
            if best[tail] + gain > best[head]:
                best[head], way_in[head] = best[tail] + gain, row
        path, point = [], len(best) - 1
        while point:
            path.append(way_in[point])
            point = tails[path[-1]]
        return np.array(path[::-1])
