"""A translated passage keeps its order, so a link makes the cells just before and after it more likely."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from parlata.align.grams import Matrix
from parlata.align.mining.margin import Indices

_REACH = 3  # Sentences, on each side.
_DEPTHS = 7
# Links that are taken as both seen and expected, so that a few prove nothing.
_IMAGINED, _IMAGINED_AT_DEPTH = 2, 10


class Anchors(NamedTuple):
    """A text's links, and how likely each is on its own evidence."""

    shape: tuple[int, int]
    rows: Indices
    columns: Indices
    probabilities: Matrix


class Order(NamedTuple):
    # For 1 to _REACH rows and columns further on: how many times oftener than by chance a link is there too.
    lifts: Matrix
    # The same by depth in the partner's text: small wikis tend to translate an article's opening.
    depth_lifts: Matrix

    @classmethod
    def fit(cls, texts: Iterable[Anchors]) -> "Order":
        """Texts whose links are in no order give lifts of 1, which change nothing."""
        seen, expected = np.zeros((2, _REACH, _REACH))
        at_depth, by_chance = np.zeros((2, _DEPTHS))
        for (height, width), rows, columns, probabilities in texts:
            down, across = rows - rows[:, None], columns - columns[:, None]
            both = np.outer(probabilities, probabilities)
            near = (down > 0) & (down <= _REACH) & (across > 0) & (across <= _REACH)
            np.add.at(seen, (down[near] - 1, across[near] - 1), both[near])
            expected += (both.sum() - both.trace()) / (height * width)
            depths = _depths(width)
            at_depth += np.bincount(depths[columns], probabilities, _DEPTHS)
            by_chance += np.bincount(depths, minlength=_DEPTHS) * probabilities.sum() / width
        lifts = np.maximum((seen + _IMAGINED) / (expected + _IMAGINED), 1)
        return cls(lifts, (at_depth + _IMAGINED_AT_DEPTH) / (by_chance + _IMAGINED_AT_DEPTH))

    def log_odds(self, anchors: Anchors) -> Matrix:
        """What the anchors add to each cell's log odds of being a translation."""
        around = np.zeros((2 * _REACH + 1, 2 * _REACH + 1))
        around[-_REACH:, -_REACH:], around[:_REACH, :_REACH] = self.lifts - 1, self.lifts[::-1, ::-1] - 1
        gains = np.zeros(np.add(anchors.shape, 2 * _REACH), np.float32)
        for row, column, probability in zip(*anchors[1:], strict=True):
            window = gains[row : row + len(around), column : column + len(around)]
            np.maximum(window, probability * around, out=window)
        lifts = self.depth_lifts[_depths(anchors.shape[1])] + gains[_REACH:-_REACH, _REACH:-_REACH]
        return np.log(lifts / lifts.mean())


def _depths(count: int) -> Indices:
    """For each of so many sentences: 0 for the first two, 1 for the next two, 2 for the next four..."""
    return np.log2(np.arange(count).clip(1, 2**_DEPTHS - 1)).astype(np.intp)
