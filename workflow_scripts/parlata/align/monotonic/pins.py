"""Pin the two texts together where both print the same verse or paragraph number."""

from collections import defaultdict

import numpy as np

from parlata.align.monotonic.side import Array, Side

_FARTHEST = 8  # Sentences between a pin and the route. Numbers start again in each chapter.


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
