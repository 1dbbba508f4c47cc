"""How much likelier a span's words are as a translation of another span than as unrelated text."""

from typing import Any

import numpy as np
from scipy import sparse

from parlata.align.monotonic.side import Array, Side

LONGEST = 5  # Sentences on one side of a link.
P = dict(beta=14.0, spell=0.75, lam=0.6, sink=0, cap=0.7, lex=1.0, floor=0.15, pw=2)
_BACKGROUND = 1500  # A shorter stretch is padded to this many words, as if with unrelated ones.


def word_evidence(ours: Side, theirs: Side, rows: range, columns: range, lexicon: Any) -> tuple[Array, Array]:
    """Log likelihood ratios under IBM model 1, in both directions, for one stretch of each side.

    In the first, `[b, i, j]` sums over the words of our sentences before i, given their `b` sentences
    from j. The second is its mirror image. Indexes count from the start of the stretch.
    """
    our_words, our_rows, our_starts = _stretch(ours, rows)
    their_words, their_rows, their_starts = _stretch(theirs, columns)
    meaning = ours.meanings[our_words] @ theirs.meanings[their_words].T
    spelling = (ours.spellings[our_words] @ theirs.spellings[their_words].T).toarray()
    alike = np.maximum(meaning, P["spell"] * spelling ** P["pw"])
    if lexicon is not None:
        alike = np.maximum(alike, P["lex"] * lexicon[our_words][:, their_words].toarray())
    affinity = np.exp(P["beta"] * (alike.clip(P["floor"], P["cap"]) - P["floor"]))
    return (
        _given(affinity, our_rows, our_starts, their_rows, their_starts),
        _given(affinity.T, their_rows, their_starts, our_rows, our_starts),
    )


def _stretch(side: Side, sentences: range) -> tuple[Array, Array, Array]:
    """Its distinct words, which of those each running word is, and where its sentences start."""
    starts = side.starts[sentences.start : sentences.stop + 1]
    distinct, running = np.unique(side.words[starts[0] : starts[-1]], return_inverse=True)
    return distinct, running, starts - starts[0]


def _given(affinity: Array, words: Array, starts: Array, others: Array, other_starts: Array) -> Array:
    counts = np.bincount(words).astype(np.float32)
    padding = max(0, _BACKGROUND - len(words))
    # For each of the other side's words, ratios average 1 over this side's text.
    ratios = affinity / ((counts @ affinity + padding) / (len(words) + padding))
    in_sentence = sparse.csr_array((np.ones(len(others), np.float32), others, other_starts))
    totals = np.vstack([np.zeros(len(ratios)), np.cumsum(in_sentence @ ratios.T, axis=0, dtype=float)])
    own_sentences = sparse.csr_array((np.ones(len(words), np.float32), words, starts))
    evidence = np.zeros((LONGEST + 1, len(starts), len(other_starts)), np.float32)
    for span in range(1, min(LONGEST + 1, len(other_starts))):
        lengths = other_starts[span:] - other_starts[:-span]
        mean = ((totals[span:] - totals[:-span]) / lengths[:, None]).astype(np.float32)
        each = np.log(1 - P["lam"] + P["lam"] * mean)
        evidence[span, 1:, :-span] = np.cumsum(own_sentences @ each.T, axis=0)
    return evidence
