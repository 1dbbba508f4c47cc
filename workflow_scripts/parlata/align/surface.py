"""How alike two sentences look: cheap evidence of translation, strong between related languages."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from parlata.align.grams import CharacterGrams, Matrix, Words
from parlata.align.words import WordMatches
from parlata.text.keys import folded_words

UNRELATED = 0.5  # About the similarity of sentences that share only a subject. A copy has 2.5.

_SAMPLE = 20_000  # Sentences or pairs; enough for statistics, and it bounds memory.
_TILE = 300  # Sentences a side whose words are compared at once.
_GRAM_WEIGHT = 0.5
_LENGTH_WEIGHT = 0.4
_LENGTH_SLACK = 10


class Surface:
    """Matched words, letters in the same order, shared n-grams, and length."""

    def __init__(self, ours: Sequence[str], theirs: Sequence[str]) -> None:
        """Takes its statistics from these sentences of the two languages, which need not be aligned."""
        samples = [[_words(sentence) for sentence in side[:: _step(side)]] for side in (ours, theirs)]
        self._grams = CharacterGrams([*samples[0], *samples[1]])
        self._words = WordMatches(*samples)
        # Some languages, and most scripts, take more or fewer characters to say the same.
        self._length_offset = 0.0

    def learn(self, translations: Sequence[tuple[str, str]]) -> None:
        """Learn a lexicon, and how the languages' lengths compare, from sure pairs."""
        sample = translations[:: _step(translations)]
        self._words.learn([(_words(ours), _words(theirs)) for ours, theirs in sample])
        if sample:
            ours, theirs = (_lengths(side) for side in zip(*sample, strict=True))
            self._length_offset = float(np.median(ours - theirs))

    def similarity(self, ours: Sequence[str], theirs: Sequence[str]) -> Matrix:
        """A row for each of our sentences and a column for each of theirs."""
        length_gap = np.abs(_lengths(ours)[:, None] - _lengths(theirs) - self._length_offset)
        similarity = -_LENGTH_WEIGHT * length_gap
        our_words, their_words = ([_words(sentence) for sentence in side] for side in (ours, theirs))
        tiles = ([slice(at, at + _TILE) for at in range(0, len(side), _TILE)] for side in (ours, theirs))
        for rows, columns in product(*tiles):
            similarity[rows, columns] += self._wording(our_words[rows], their_words[columns])
        return similarity

    def _wording(self, ours: list[Words], theirs: list[Words]) -> Matrix:
        # The lesser share: a sentence that says much more than the other is no translation of it.
        covered = np.minimum(*self._words.coverage(ours, theirs))
        # Translations tend to keep the order of what they say; sentences that share a fact do not.
        spelled = ([" ".join(words) for words in side] for side in (ours, theirs))
        in_order = cdist(*spelled, scorer=Indel.normalized_similarity, dtype=np.float32)
        return covered + in_order + _GRAM_WEIGHT * self._grams.similarity(ours, theirs)


def _words(sentence: str) -> Words:
    return folded_words(sentence) or [sentence]


def _lengths(sentences: Sequence[str]) -> Matrix:
    return np.log(np.array([len(sentence) + _LENGTH_SLACK for sentence in sentences], np.float32))


def _step(items: Sequence[object]) -> int:
    return len(items) // _SAMPLE + 1
