"""How alike two sentences look: cheap evidence of translation, strong between related languages."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from parlata.align.grams import CharacterGrams, Matrix, Words
from parlata.align.words import WordMatches
from parlata.text.keys import folded_words

_SAMPLE = 20_000  # Sentences or pairs; enough for statistics, and it bounds memory.
_TILE = 300  # Sentences a side whose words are compared at once.
_LENGTH_WEIGHT = 0.3
_LENGTH_SLACK = 10


class Surface:
    """About 0.1 for sentences that share only a subject, and 2 for a copy."""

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
        similarity = -_LENGTH_WEIGHT * np.abs(
            _lengths(ours)[:, None] - _lengths(theirs) - self._length_offset
        )
        our_words, their_words = ([_words(sentence) for sentence in side] for side in (ours, theirs))
        tiles = ([slice(at, at + _TILE) for at in range(0, len(side), _TILE)] for side in (ours, theirs))
        for rows, columns in product(*tiles):
            words = our_words[rows], their_words[columns]
            covered = self._words.coverage(*words)
            # Mostly the lesser share: a sentence that says much more is no translation.
            coverage = _LESSER * np.minimum(*covered) + (1 - _LESSER) * np.maximum(*covered)
            similarity[rows, columns] += self._grams.similarity(*words) + coverage
        return similarity


_LESSER = 0.75


def _words(sentence: str) -> Words:
    return folded_words(sentence) or [sentence]


def _lengths(sentences: Sequence[str]) -> Matrix:
    return np.log(np.array([len(sentence) + _LENGTH_SLACK for sentence in sentences], np.float32))


def _step(items: Sequence[object]) -> int:
    return len(items) // _SAMPLE + 1
