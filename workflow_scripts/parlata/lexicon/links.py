"""Which words of a pair translate each other: IBM model 1 in both directions at once.

A pair's words are linked by what the other pairs show, by their spelling and by their places. What the pair
itself shows is left out, or each rare word would explain whatever stands beside it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.lexicon.counts import Counts, Vocabulary
from parlata.lexicon.parts import VIEWS
from parlata.lexicon.spelling import Array, Spelling, letter_codes

WordPair = tuple[Sequence[str], Sequence[str]]

_ROUNDS = 5
_DISTANCES = 12  # Bins for a link's distance from the diagonal.
_NO_PARTNER = 0.04  # The odds that a word has no counterpart, where nothing speaks for any.
_LEARNED = 3  # The weight of a lift, beside the odds that the spelling gives.
_FAINTEST = 0.02


class WordLinks(NamedTuple):
    """Rows of links. A token is a word's place in all of its side's words, one pair after another."""

    our_tokens: Array
    their_tokens: Array
    beliefs: Array
    spellings: Array  # Their scores.


def find_links(
    pairs: Sequence[WordPair], vocabularies: Sequence[Vocabulary], known: Counts, spelling: Spelling
) -> WordLinks:
    """`vocabularies` hold the pairs' words and all that is `known`."""
    words = [[word for pair in pairs for word in pair[side]] for side in (0, 1)]
    heights, widths = np.array([(len(ours), len(theirs)) for ours, theirs in pairs]).T
    tops, lefts = _starts(heights), _starts(widths)
    our_codes, their_codes = map(letter_codes, words)
    spellings = np.concatenate(
        [
            spelling.scores_of_codes(our_codes[top:][:height], their_codes[left:][:width]).ravel()
            for top, height, left, width in zip(tops, heights, lefts, widths, strict=True)
        ]
    )

    # A cell is one word of a pair's first side against one of its second.
    pair = np.repeat(np.arange(len(pairs)), heights * widths)
    row, column = np.divmod(np.arange(len(pair)) - _starts(heights * widths)[pair], widths[pair])
    distance = abs((row + 0.5) / heights[pair] - (column + 0.5) / widths[pair]) ** 0.5
    distance = (distance * _DISTANCES).astype(np.intp)
    tokens = tops[pair] + row, lefts[pair] + column

    parts = [vocabulary.parts_of(side) for vocabulary, side in zip(vocabularies, words, strict=True)]
    seen = [
        counts + np.bincount(side.ravel(), minlength=len(counts))
        for counts, side in zip(known.seen, parts, strict=True)
    ]
    total = known.tokens + (len(words[0]) + len(words[1])) / 2
    views = []
    for our_part, their_part in VIEWS:
        cells = parts[0][tokens[0], our_part] * len(seen[1]) + parts[1][tokens[1], their_part]
        kinds, kind = np.unique(cells, return_inverse=True)
        ours, theirs = np.divmod(kinds, len(seen[1]))
        lift = _LEARNED * total / len(VIEWS) / (seen[0][ours] * seen[1][theirs])
        views.append((kind, known.met[ours, theirs], lift.astype(np.float32)[kind]))

    alike = 1 + np.exp(spellings)
    beliefs = np.zeros(len(pair), np.float32)
    nearness = np.exp(-2 * np.linspace(0, 1, _DISTANCES) ** 2)
    in_bin = np.bincount(distance, minlength=_DISTANCES)
    for _ in range(_ROUNDS):
        weights = alike.copy()
        for kind, met, lift in views:
            weights += ((met + np.bincount(kind, beliefs)).astype(np.float32)[kind] - beliefs).clip(0) * lift
        weights *= (nearness / nearness.max()).astype(np.float32)[distance]
        ours, theirs = (np.bincount(side, weights + _NO_PARTNER).astype(np.float32) for side in tokens)
        beliefs = weights / (ours[tokens[0]] + theirs[tokens[1]] - weights)
        # Some pairs of languages keep the order of their words, and others do not.
        nearness = (np.bincount(distance, beliefs, _DISTANCES) + 10 * beliefs.mean()) / (in_bin + 10)
    kept = beliefs > _FAINTEST
    return WordLinks(tokens[0][kept], tokens[1][kept], beliefs[kept], spellings[kept])


def _starts(lengths: Array) -> Array:
    return np.cumsum(lengths) - lengths
