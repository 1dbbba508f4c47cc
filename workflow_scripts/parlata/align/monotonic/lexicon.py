"""Learn from a first alignment which words of this very text translate each other."""

from typing import Any

import numpy as np
from scipy import sparse

from parlata.align.monotonic.side import Array, Side

_LEAST_STRENGTH = 0.25


def learn_lexicon(ours: Side, theirs: Side, links: Array) -> Any:
    """A sparse matrix of our words by theirs: how regularly they meet in these links, from 0 to 1."""
    i, j, a, b = links.T
    our_words, their_words = _in_spans(ours, i, a), _in_spans(theirs, j, b)
    met = (our_words.T @ their_words).tocoo()
    our_count, their_count = our_words.sum(axis=0)[met.row], their_words.sum(axis=0)[met.col]
    chance = our_count * their_count / max(1, len(links))
    # One meeting is discounted, or a link would vouch for itself.
    strength = (met.data - 1 - chance) / ((our_count + their_count) / 2 + 1 - chance)
    kept = strength > _LEAST_STRENGTH
    return sparse.csr_array((strength[kept].astype(np.float32), (met.row[kept], met.col[kept])), met.shape)


def _in_spans(side: Side, starts: Array, counts: Array) -> Any:
    """Which words each span holds."""
    ends = np.r_[0, np.cumsum(counts)]
    sentences = np.repeat(starts - ends[:-1], counts) + np.arange(ends[-1])
    spans = sparse.csr_array((np.ones(len(sentences), np.float32), sentences, ends), (len(starts), len(side)))
    return (spans @ side.word_counts()).sign()
