"""Paths through a set of possible links: the best one, and how likely each link is."""

from math import exp, inf, log1p

import numpy as np

from parlata.align.monotonic.side import Array

# A link is a row of (i, j, a, b): our `a` sentences from i, and their `b` from j. A skip has a or b zero.


class Lattice:
    def __init__(self, links: Array) -> None:
        """`links` are sorted by (i, j), and some path through them leads from the start to the end."""
        i, j, a, b = links.T.astype(np.int64)
        width = (j + b).max() + 1
        nodes, ends = np.unique([i * width + j, (i + a) * width + j + b], return_inverse=True)
        self._size = len(nodes)
        self._tails, self._heads = ends.reshape(2, -1)

    def probabilities(self, scores: Array) -> Array:
        """Each link's share of all paths, where a path weighs the exponential of its summed scores."""
        forward = self._sums(self._tails, self._heads, scores, 0)
        backward = self._sums(self._heads[::-1], self._tails[::-1], scores[::-1], self._size - 1)
        return np.exp(forward[self._tails] + scores + backward[self._heads] - forward[-1]).clip(0, 1)

    def _sums(self, tails: Array, heads: Array, scores: Array, origin: int) -> Array:
        sums = [-inf] * self._size
        sums[origin] = 0.0
        for tail, head, score in zip(tails.tolist(), heads.tolist(), scores.tolist(), strict=True):
            new, old = sums[tail] + score, sums[head]
            if new > old:
                sums[head] = new + log1p(exp(old - new))
            elif new > old - 30:
                sums[head] = old + log1p(exp(new - old))
        return np.array(sums)

    def best_path(self, scores: Array) -> Array:
        """The rows of its links, in order."""
        tails = self._tails.tolist()
        best, way_in = [0.0] + [-inf] * (self._size - 1), [0] * self._size
        for row, (tail, head, score) in enumerate(
            zip(tails, self._heads.tolist(), scores.tolist(), strict=True)
        ):
            if best[tail] + score > best[head]:
                best[head], way_in[head] = best[tail] + score, row
        path, node = [], self._size - 1
        while node:
            path.append(way_in[node])
            node = tails[path[-1]]
        return np.array(path[::-1])
