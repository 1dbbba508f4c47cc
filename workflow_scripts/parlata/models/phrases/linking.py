"""Word links for phrases: the lexicon's, refined by the order of the words.

The lexicon knows words and not their order. An HMM aligner in each direction (Vogel and others, 1996) starts
from its links, and the two are trained to agree (Liang and others, 2006). A pair's own counts are left out
when it is judged, or a rare word would vouch for any link that it was once given.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numba import njit
from rapidfuzz import process
from rapidfuzz.distance import Indel

from parlata.lexicon.lexicon import Lexicon
from parlata.lexicon.spelling import Array
from parlata.models.phrases.table import LinkedPair, Links
from parlata.models.phrases.tokens import skeleton
from parlata.text.keys import folded

Tokens = list[str]
_CELLS_AT_ONCE = 8_000_000  # A pair has a cell for each two words. This bounds memory.
_ROUNDS = 3
_SURE = 0.4  # The posterior of a link that is kept.
_NO_LINK = 0.2  # The prior for a word to have none.
_NEAR = 4  # Jumps of up to so many words have their own probabilities.


def linked_pairs(pairs: Sequence[tuple[Tokens, Tokens]]) -> list[LinkedPair]:
    keys = {token: folded(token) or token for pair in pairs for side in pair for token in side}
    words = [([keys[x] for x in source], [keys[x] for x in target]) for source, target in pairs]
    links = Lexicon().link_words(words)
    parts = math.ceil(sum(len(source) * len(target) for source, target in pairs) / _CELLS_AT_ONCE)
    for part in range(parts):
        links[part::parts] = _refined(words[part::parts], links[part::parts])
    return [LinkedPair(*pair, own) for pair, own in zip(pairs, links, strict=True)]


def _refined(pairs: Sequence[tuple[Tokens, Tokens]], links: list[Links]) -> Iterator[Links]:
    shapes = np.array([(len(source), len(target)) for source, target in pairs])
    starts = np.cumsum([0, *shapes.prod(axis=1)])
    # Each array from here on has a cell for every two words of every pair.
    beliefs = np.zeros(starts[-1], np.float32)
    for start, (_, width), own in zip(starts, shapes, links, strict=False):
        beliefs[[start + i * width + j for i, j in own]] = 1
    prior = 3 * beliefs + _cognate_odds(pairs)
    views = [_View(pairs, shapes, key) for key in (str, lambda word: skeleton(word)[:4])]
    for _ in range(_ROUNDS):
        odds = prior + sum(view.odds(beliefs) for view in views) / len(views)
        beliefs = _posteriors(odds, shapes, _jump_shares(beliefs, shapes))
    for cells, shape in zip(np.split(beliefs, starts[1:]), shapes, strict=False):
        yield [(i, j) for i, j in np.argwhere(cells.reshape(shape) > _SURE).tolist()]


def _cognate_odds(pairs: Sequence[tuple[Tokens, Tokens]]) -> Array:
    odds = []
    for pair in pairs:
        ours, theirs = ([skeleton(word) or word for word in side] for side in pair)
        likeness = process.cdist(ours, theirs, scorer=Indel.normalized_similarity, score_cutoff=0.5)
        letters = np.minimum.outer(*(np.array(list(map(len, side))) for side in (ours, theirs))).clip(2, 7)
        odds.append(np.expm1(letters * 2 * (likeness - 0.45).clip(0)).ravel().astype(np.float32))
    return np.concatenate(odds)


class _View:
    """The pairs with each word reduced to a key, such as its first letters."""

    def __init__(
        self, pairs: Sequence[tuple[Tokens, Tokens]], shapes: Array, key: Callable[[str], str]
    ) -> None:
        ours, theirs = (
            np.unique([key(word) or word for pair in pairs for word in pair[side]], return_inverse=True)[1]
            for side in (0, 1)
        )
        rows, columns = _cells(shapes)
        self._kinds = np.unique(ours[rows] * len(theirs) + theirs[columns], return_inverse=True)[1].astype(
            np.int32
        )
        our_others = (np.bincount(ours) - 1).astype(np.float32)[ours[rows]]
        their_others = (np.bincount(theirs) - 1).astype(np.float32)[theirs[columns]]
        self._lift = len(ours) / (our_others + 1) / (their_others + 1)
        self._floor = 0.02 + 0.7 / np.sqrt(1 + np.maximum(our_others, their_others))

    def odds(self, beliefs: Array) -> Array:
        """How many times oftener than by chance each cell's two keys are linked elsewhere."""
        elsewhere = np.bincount(self._kinds, beliefs).astype(np.float32)[self._kinds] - beliefs
        return self._floor + self._lift * (elsewhere - 0.3).clip(0)


@njit(cache=True)
def _cells(shapes: Array) -> tuple[Array, Array]:
    """Each cell's two tokens, counted through all the pairs."""
    size = (shapes[:, 0] * shapes[:, 1]).sum()
    rows, columns = np.zeros(size, np.int32), np.zeros(size, np.int32)
    cell = top = left = 0
    for height, width in shapes:
        for i in range(height):
            for j in range(width):
                rows[cell], columns[cell] = top + i, left + j
                cell += 1
        top, left = top + height, left + width
    return rows, columns


@njit(cache=True)
def _jump_shares(beliefs: Array, shapes: Array) -> Array:
    """Of the steps from one word's best link to the next word's, by length; the last is for all far ones."""
    counts = np.ones(2 * _NEAR + 2)
    counts[_NEAR + 1] += 10
    start = 0
    for height, width in shapes:
        last = -1
        for row in beliefs[start : start + height * width].reshape(height, width):
            if width and row.max() > _SURE:
                jump = int(row.argmax()) - last
                counts[jump + _NEAR if abs(jump) <= _NEAR else -1] += 1
                last += jump
        start += height * width
    return counts / counts.sum()


@njit(cache=True)
def _posteriors(odds: Array, shapes: Array, jumps: Array) -> Array:
    """The geometric mean of both directions'."""
    found, start = np.zeros(len(odds), np.float32), 0
    for height, width in shapes:
        size = height * width
        if size:
            own = odds[start : start + size].reshape(height, width)
            both = _forward_backward(own, jumps) * _forward_backward(own.T.copy(), jumps).T
            found[start : start + size] = np.sqrt(both).ravel()
            start += size
    return found


@njit(cache=True)
def _forward_backward(odds: Array, jumps: Array) -> Array:
    """Each row's posterior over its columns. A row with no link stays in the last row's column."""
    height, width = odds.shape
    places = np.arange(width)
    steps = np.full((width + 1, width), jumps[-1] / max(width, 2 * _NEAR))  # From each column, and from -1.
    for place in range(-1, width):
        for to in places[max(0, place - _NEAR) : place + _NEAR + 1]:
            steps[place, to] += jumps[to - place + _NEAR]
    before, arriving = np.zeros(width + 1), np.zeros((height, width))
    before[-1] = 1
    totals = np.zeros(height)
    for row in range(height):
        arriving[row] = (1 - _NO_LINK) * (before @ steps) * odds[row]
        before *= _NO_LINK
        before[:-1] += arriving[row]
        totals[row] = before.sum()
        before /= totals[row]
    after = np.ones(width + 1)
    for row in range(height - 1, -1, -1):
        after /= totals[row]
        arriving[row] *= after[:-1]
        after = _NO_LINK * after + (1 - _NO_LINK) * (steps @ (odds[row] * after[:-1]))
    return arriving
