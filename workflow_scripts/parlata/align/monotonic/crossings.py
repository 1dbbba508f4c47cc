"""Whether words have their counterparts across a link's edges, as when a translator moves a clause.

The word model hardly sees that: a few words gain in the larger link, and all the others are diluted.
"""

import numpy as np

from parlata.align.monotonic.lexical import LONGEST, WordModel
from parlata.align.monotonic.side import Array

# In words from its expected place: where a counterpart is 1/e as likely, and how far it is looked for.
_NEAR, _FARTHEST = 45, 120
_UNMATCHED = 6.0  # The likelihood ratio at which a word is as well off with no counterpart.
_ROUNDS = 6
_SURE = 3  # A match counts by its probability to this power, so that guesses count for little.


def crossings(model: WordModel, links: Array, likely: Array) -> dict[str, Array]:
    """The matched words that cross each link's two edges, and that cross the cleanest cut inside it."""
    links = links - model.origin
    totals = np.pad(_matches(model, links[likely > 0.5]).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))

    def crossing(i: Array, j: Array, top: Array, left: Array, bottom: Array, right: Array) -> Array:
        """Within a rectangle of sentences, between those before (i, j) and those after."""
        above = totals[i, right] - totals[top, right] - totals[i, j] + totals[top, j]
        below = totals[bottom, j] - totals[i, j] - totals[bottom, left] + totals[i, left]
        return np.log1p((above + below).clip(0))

    i, j, a, b = links.T
    everywhere = np.array([0, 0, len(totals) - 1, totals.shape[1] - 1])
    cuts = np.full(len(links), np.inf)
    for down, along in np.ndindex(LONGEST - 1, LONGEST - 1):
        rows = (down + 1 < a) & (along + 1 < b)
        inside = crossing(i[rows] + down + 1, j[rows] + along + 1, *(x[rows] for x in (i, j, i + a, j + b)))
        cuts[rows] = np.minimum(cuts[rows], inside)
    return {
        "across_edges": crossing(i, j, *everywhere) + crossing(i + a, j + b, *everywhere),
        "across_cut": np.nan_to_num(cuts, posinf=0),
    }


def _matches(model: WordModel, path: Array) -> Array:
    """`[i, j]` counts the words of two sentences that match one to one, by Sinkhorn's algorithm."""
    ours, theirs = model.ours, model.theirs
    corners = np.column_stack([path[:, :2], path[:, :2] + path[:, 2:]]).reshape(-1, 2)
    i, j = np.vstack([(0, 0), np.sort(corners, axis=0), (-1, -1)]).T
    expected = np.interp(np.arange(len(ours.words)), ours.starts[i], theirs.starts[j]).astype(int)
    offsets = np.arange(-_FARTHEST, _FARTHEST + 1)
    places = expected[:, None] + offsets
    inside = (places >= 0) & (places < len(theirs.words))
    places = places.clip(0, len(theirs.words) - 1)
    own, other = ours.words[:, None], theirs.words[places]
    odds = (
        np.sqrt(model.forward[own, other] * model.backward[other, own])
        * np.exp(-abs(offsets) / _NEAR)
        * inside
    )

    their_scales = np.ones(len(theirs.words))
    for _ in range(_ROUNDS):
        our_scales = 1 / (_UNMATCHED + np.einsum("ij,ij->i", odds, their_scales[places]))
        shares = odds * our_scales[:, None]
        their_scales = 1 / (1 + np.bincount(places.ravel(), shares.ravel(), len(their_scales)))
    rows, columns = (np.repeat(np.arange(len(x.starts) - 1), np.diff(x.starts)) for x in (ours, theirs))
    size = len(ours.starts) - 1, len(theirs.starts) - 1
    cells = rows[:, None] * size[1] + columns[places]
    sure = (shares * their_scales[places]) ** _SURE
    return np.bincount(cells.ravel(), sure.ravel(), size[0] * size[1]).reshape(size)
