"""How much likelier a span's words are as a translation of another span than as unrelated text."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from parlata.align.monotonic.side import Array

LONGEST = 5  # Sentences on one side of a link.
_TRANSLATED = 0.75  # The share of words that have a counterpart.
_BACKGROUND = 1500  # A shorter stretch is padded to this many words, as if with unrelated ones.
# What `in_order` tells of a link.
IN_ORDER = ("ordered", "weaker_side", "by_sentence", "weakest_sentence", "explained")


class Stretch(NamedTuple):
    """Consecutive sentences. The words of the k-th are `words[starts[k] : starts[k + 1]]`."""

    first: int
    words: Array  # Rows of the affinities on our side, and columns on theirs.
    starts: Array


class WordModel:
    """Log likelihood ratios, summed over both directions, for links that lie within two stretches."""

    def __init__(self, ours: Stretch, theirs: Stretch, affinity: Array) -> None:
        """`affinity` is 1 for two unrelated words, and the odds of it for two that may be translations."""
        self.origin = (ours.first, theirs.first, 0, 0)
        self.ours, self.theirs = ours, theirs
        self.forward, self.backward = _ratios(affinity, ours, theirs), _ratios(affinity.T, theirs, ours)

    def in_any_order(self, links: Array) -> tuple[Array, Array]:
        """IBM model 1, which is quick enough for every link in the band. Also what chance gives."""
        i, j, a, b = (links - self.origin).T
        ours, theirs = self.ours.starts, self.theirs.starts
        forward = _running_evidence(self.forward, self.ours, self.theirs)
        backward = _running_evidence(self.backward, self.theirs, self.ours)
        evidence = forward[b, i + a, j] - forward[b, i, j] + backward[a, j + b, i] - backward[a, j, i]
        single = np.diff(forward[1], axis=0)[:, :-1] + np.diff(backward[1], axis=0)[:, :-1].T
        filled = np.outer(np.diff(ours), np.diff(theirs)) > 0
        by_word = single[filled] / np.add.outer(np.diff(ours), np.diff(theirs))[filled]
        # Of a few sentences, most pairs may be translations.
        chance = np.median(by_word) * (len(by_word) > 4 * LONGEST)
        return evidence, chance * (ours[i + a] - ours[i] + theirs[j + b] - theirs[j])

    def in_order(self, links: Array) -> dict[str, Array]:
        """As in fast_align, a word's counterpart is expected at about the same place in its span."""
        links = links - self.origin
        forward = _in_order(self.forward, *self.ours[1:], *self.theirs[1:], links)
        backward = _in_order(self.backward, *self.theirs[1:], *self.ours[1:], links[:, [1, 0, 3, 2]].copy())
        both, weaker = forward + backward, np.minimum(forward, backward)
        found = both[0], weaker[0], both[1], weaker[2], both[3]
        return dict(zip(IN_ORDER, found, strict=True))


def _ratios(affinity: Array, stretch: Stretch, other: Stretch) -> Array:
    """Scale each column to average 1 over the rows' text: P(word | the column's word) / P(word)."""
    words, padding = len(stretch.words), max(0, _BACKGROUND - len(stretch.words))
    total = np.bincount(stretch.words, minlength=len(affinity)).astype(np.float32) @ affinity
    # The padding is like the text without the one word that may be the translation.
    usual = (total - affinity.max(axis=0) + 2) / words
    ratios = affinity / ((total + padding * usual.clip(1)) / (words + padding))
    # Some words look a little like many, and would speak for any link.
    padding = max(0, _BACKGROUND - len(other.words))
    total = ratios @ np.bincount(other.words, minlength=ratios.shape[1]).astype(np.float32)
    return np.ascontiguousarray(ratios / np.sqrt((total + padding) / (len(other.words) + padding))[:, None])


def _running_evidence(ratios: Array, own: Stretch, other: Stretch) -> Array:
    """`[b, i, j]` sums over the words of the own sentences before i, given the other's `b` from j."""
    own_counts, other_counts = (
        sparse.csr_array((np.ones(len(x.words), np.float32), x.words, x.starts), (len(x.starts) - 1, size))
        for x, size in zip((own, other), ratios.shape, strict=True)
    )
    totals = np.vstack([np.zeros(len(ratios)), np.cumsum(other_counts @ ratios.T, axis=0, dtype=float)])
    evidence = np.zeros((LONGEST + 1, len(own.starts), len(other.starts)), np.float32)
    for span in range(1, min(LONGEST + 1, len(other.starts))):
        lengths = (other.starts[span:] - other.starts[:-span]).clip(1)
        means = ((totals[span:] - totals[:-span]) / lengths[:, None]).astype(np.float32)
        by_word = np.log(1 - _TRANSLATED + _TRANSLATED * means)
        evidence[span, 1:, :-span] = np.cumsum(own_counts @ by_word.T, axis=0)
    return evidence


@njit(cache=True, fastmath=True)
def _in_order(
    ratios: Array, own: Array, own_starts: Array, other: Array, other_starts: Array, links: Array
) -> Array:
    """Rows: links' evidence; that damped in each sentence; the weakest sentence's; the explained words."""
    found = np.zeros((4, len(links)))
    rising = np.empty(len(other))
    for row in range(len(links)):
        i, j, a, b = links[row, 0], links[row, 1], links[row, 2], links[row, 3]
        top, left = own_starts[i], other_starts[j]
        height, width = own_starts[i + a] - top, other_starts[j + b] - left
        steepness = 1 / (0.2 + 2 / (height + width))
        for place in range(width):
            rising[place] = np.exp(steepness * (place + 0.5) / width)
        found[2, row] = 1e9
        for sentence in range(i, i + a):
            evidence = 0.0
            for word in range(own_starts[sentence], own_starts[sentence + 1]):
                here = np.exp(steepness * (word - top + 0.5) / height)
                weighted = weights = 0.0
                for place in range(width):
                    near = min(here, rising[place]) / max(here, rising[place])
                    weighted += near * ratios[own[word], other[left + place]]
                    weights += near
                evidence += np.log(1 - _TRANSLATED + _TRANSLATED * weighted / weights)
                found[3, row] += weighted / (weighted + 3 * weights)
            found[0, row] += evidence
            found[1, row] += np.arcsinh(evidence / 3)
            found[2, row] = min(
                found[2, row], evidence / (own_starts[sentence + 1] - own_starts[sentence] + 2)
            )
    return found
