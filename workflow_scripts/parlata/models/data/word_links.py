"""Which words of a pair translate each other: IBM model 1, drawn to the diagonal and to cognates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from parlata.text.keys import folded

_ROUNDS = 5
_DIAGONAL = 8.0  # How steeply a link loses weight with its distance from the diagonal.
_NO_PARTNER = 2e-4
_SURE = 0.3


def link_words(pairs: Sequence[tuple[list[str], list[str]]]) -> list[list[tuple[int, int]]]:
    """For each pair of word lists, the positions that both directions of the model agree on."""
    if not pairs:
        return []
    numbers: dict[str, int] = {}
    first, second = (
        np.array(
            [numbers.setdefault(folded(word) or word, len(numbers)) for pair in pairs for word in pair[side]]
        )
        for side in (0, 1)
    )
    words = np.array(list(numbers), object)

    # A cell is one word of a pair's first side against one of its second.
    heights, widths = np.array([(len(one), len(other)) for one, other in pairs]).T
    pair = np.repeat(np.arange(len(pairs), dtype=np.int32), heights * widths)
    row, column = np.divmod(np.arange(len(pair)) - _starts(heights * widths)[pair], widths[pair])
    distance = abs((row + 0.5) / heights[pair] - (column + 0.5) / widths[pair])
    near = distance < 0.25 + 2 / heights[pair]
    pair, row, column, prior = pair[near], row[near], column[near], np.exp(-_DIAGONAL * distance[near])
    tokens = _starts(heights)[pair] + row, _starts(widths)[pair] + column
    kinds, kind = np.unique(first[tokens[0]] * len(words) + second[tokens[1]], return_inverse=True)
    ends = np.divmod(kinds, len(words))

    likeness = cpdist(words[ends[0]], words[ends[1]], scorer=Indel.normalized_similarity)
    # Imagined counts, which let a word that is seen once find its cognate.
    imagined = 0.002 + 2 * np.clip(2 * likeness - 1, 0, 1) ** 2
    counts = imagined
    for _ in range(_ROUNDS):
        belief = np.ones(len(kind))
        for explained, giving in zip(tokens, ends[::-1], strict=True):
            weight = (counts / (np.bincount(giving, counts)[giving] + 1))[kind] * prior
            belief *= weight / (np.bincount(explained, weight)[explained] + _NO_PARTNER)
        counts = np.bincount(kind, belief) + imagined

    links: list[list[tuple[int, int]]] = [[] for _ in pairs]
    sure = belief > _SURE
    for index, *link in zip(pair[sure].tolist(), row[sure].tolist(), column[sure].tolist(), strict=True):
        links[index].append((link[0], link[1]))
    return links


def _starts(lengths: Any) -> Any:
    return np.cumsum(lengths) - lengths
