"""Pin the two texts together where both print the same verse or paragraph number."""

from collections import defaultdict

import numpy as np
from scipy.ndimage import convolve1d

from parlata.align.monotonic.side import Array, Side

_FARTHEST = 8  # Sentences between a pin and the route. Numbers start again in each chapter.
_SURE, _NEIGHBOURS, _FEWEST_AGAINST = 0.7, 11, 3


def find_blocks(ours: Side, theirs: Side, route: Array) -> tuple[Array, Array]:
    """For each side's sentences, how many pins lie before. A number that only one side prints is no pin."""
    places = defaultdict(list)
    for j, number in enumerate(theirs.opens_number):
        places[number].append(j)
    along = np.vstack([(0, 0), route[:, :2], route[-1:, :2] + route[-1:, 2:], (len(ours), len(theirs))]).T
    pinned = np.zeros(len(ours), int), np.zeros(len(theirs), int)
    last = -1
    for i, number in enumerate(ours.opens_number):
        if number and (later := [j for j in places[number] if j > last]):
            distances = abs(np.array(later) - np.interp(i, *along))
            if distances.min() <= _FARTHEST:
                last = later[distances.argmin()]
                pinned[0][i] = pinned[1][last] = 1
    return pinned[0].cumsum(), pinned[1].cumsum()


def confirmed(blocks: tuple[Array, Array], links: Array, likely: Array, firmness: int) -> tuple[Array, Array]:
    """Without the pins near which these links, found with no pins, show that the numbers disagree."""
    sure = links[likely > _SURE]
    ours, theirs = blocks[0][sure[:, 0]], blocks[1][sure[:, 1]]
    votes = np.bincount(ours, np.where(ours == theirs, 1.5, -1), blocks[0][-1] + 1)
    kept = convolve1d(votes, np.ones(_NEIGHBOURS), mode="constant") > -_FEWEST_AGAINST * firmness
    renumbered = np.r_[0, kept[1:].cumsum()]
    return renumbered[blocks[0]], renumbered[blocks[1]]
