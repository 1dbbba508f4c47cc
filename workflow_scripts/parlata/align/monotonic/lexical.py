"""How much likelier a span's words are as a translation of another span than as unrelated text."""

from typing import Any

import numpy as np
from scipy import sparse

from parlata.align.monotonic.side import Array, Side

LONGEST = 5  # Sentences on one side of a link.
# Two words' affinity is the exponential of their likeness times the first, up to the likeness of the second.
_SHARPNESS, _SAME_WORD = 24, 0.4
_TRANSLATED = 0.9  # The share of words that have a counterpart.
_BACKGROUND = 1500  # A shorter stretch is padded to this many words, as if with unrelated ones.


class _Stretch:
    """Some consecutive sentences. `words` are rows of `distinct`, and `starts` count from its first word."""

    def __init__(self, side: Side, sentences: range) -> None:
        starts = side.starts[sentences.start : sentences.stop + 1]
        self.distinct, self.words = np.unique(side.words[starts[0] : starts[-1]], return_inverse=True)
        self.starts = starts - starts[0]
        self.counts = sparse.csr_array((np.ones(len(self.words), np.float32), self.words.copy(), self.starts))

    def ratios(self, affinity: Array) -> Array:
        """Scale each column to average 1 over this text: P(word | the column's word) / P(word)."""
        padding = max(0, _BACKGROUND - len(self.words))
        total = np.bincount(self.words).astype(np.float32) @ affinity
        # The padding is like the text without the one word that may be the translation.
        usual = (total - affinity.max(axis=0) + 2) / len(self.words)
        return affinity / ((total + padding * usual.clip(1)) / (len(self.words) + padding))


class WordModel:
    """Log likelihood ratios, summed over both directions, for links that lie within `rows` and `columns`."""

    def __init__(self, ours: Side, theirs: Side, rows: range, columns: range, lexicon: Any = None) -> None:
        self._origin = (rows.start, columns.start, 0, 0)
        self._ours, self._theirs = _Stretch(ours, rows), _Stretch(theirs, columns)
        our_words, their_words = self._ours.distinct, self._theirs.distinct
        meaning = ours.meanings[our_words] @ theirs.meanings[their_words].T
        spelling = (ours.spellings[our_words] @ theirs.spellings[their_words].T).power(1.5).toarray()
        likeness = np.maximum(meaning, spelling / 2)
        if lexicon is not None:
            likeness = np.maximum(likeness, lexicon[our_words][:, their_words].toarray())
        affinity = np.exp(_SHARPNESS * likeness.clip(0, _SAME_WORD))
        self._forward, self._backward = self._ours.ratios(affinity), self._theirs.ratios(affinity.T)

    def in_any_order(self, links: Array) -> Array:
        """IBM model 1, which is quick enough for every link in the band."""
        i, j, a, b = (links - self._origin).T
        forward = _running_evidence(self._forward, self._ours, self._theirs)
        backward = _running_evidence(self._backward, self._theirs, self._ours)
        return forward[b, i + a, j] - forward[b, i, j] + backward[a, j + b, i] - backward[a, j, i]

    def in_order(self, links: Array) -> Array:
        """As in fast_align, a word's counterpart is expected at about the same place in its span."""
        evidence = np.zeros(len(links))
        for row, (i, j, a, b) in enumerate((links - self._origin).tolist()):
            if a and b:
                ours = self._ours.words[self._ours.starts[i] : self._ours.starts[i + a]]
                theirs = self._theirs.words[self._theirs.starts[j] : self._theirs.starts[j + b]]
                here, there = ((np.arange(len(words)) + 0.5) / len(words) for words in (ours, theirs))
                near = np.exp(-np.abs(here[:, None] - there) / (0.2 + 2 / (len(ours) + len(theirs))))
                for ratios, weights in (
                    (self._forward[ours[:, None], theirs], near),
                    (self._backward[theirs[:, None], ours], near.T),
                ):
                    evidence[row] += _word_evidence(
                        (ratios * weights).sum(axis=1) / weights.sum(axis=1)
                    ).sum()
        return evidence


def _word_evidence(mean_ratios: Array) -> Array:
    return np.log(1 - _TRANSLATED + _TRANSLATED * mean_ratios)


def _running_evidence(ratios: Array, own: _Stretch, other: _Stretch) -> Array:
    """`[b, i, j]` sums over the words of the own sentences before i, given the other's `b` from j."""
    totals = np.vstack([np.zeros(len(ratios)), np.cumsum(other.counts @ ratios.T, axis=0, dtype=float)])
    evidence = np.zeros((LONGEST + 1, len(own.starts), len(other.starts)), np.float32)
    for span in range(1, min(LONGEST + 1, len(other.starts))):
        lengths = other.starts[span:] - other.starts[:-span]
        means = ((totals[span:] - totals[:-span]) / lengths[:, None]).astype(np.float32)
        evidence[span, 1:, :-span] = np.cumsum(own.counts @ _word_evidence(means).T, axis=0)
    return evidence
