"""How alike two sentences look: cheap evidence of translation, strong between related languages."""

from collections.abc import Sequence
from copy import copy
from itertools import product
from math import log
from typing import Self, TypeVar

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from parlata.align.grams import CharacterGrams, Matrix, Words
from parlata.align.words import WordMatches
from parlata.lexicon.lexicon import Lexicon, words_of
from parlata.text.scripts import stretched

Item = TypeVar("Item")
Translations = Sequence[tuple[str, str]]

UNRELATED = 0.35  # About the similarity of sentences that share only a subject. A copy has 2.

_SAMPLE = 20_000  # Sentences or pairs; enough for statistics, and it bounds memory.
_TILE = 300  # Sentences a side whose words are compared at once.
_ORDER_WEIGHT = 0.5
_GRAM_WEIGHT = 0.5
_LIKELIHOOD_WEIGHT = 0.4
_LENGTH_WEIGHT = 0.4
_LENGTH_SLACK = 10


class Surface:
    """Matched words, letters in the same order, shared n-grams, and length."""

    def __init__(self, ours: Sequence[str], theirs: Sequence[str], trusted: Translations = ()) -> None:
        """Statistics come from these sentences of the two languages, which need not be aligned."""
        samples = [[words_of(sentence) for sentence in sample(side)] for side in (ours, theirs)]
        self.grams = CharacterGrams([*samples[0], *samples[1]])
        self._trusted = trusted
        self.words = WordMatches(samples[0], samples[1], Lexicon().learn(_in_words(trusted)))
        self.learn([])

    def learn(self, found: Translations) -> None:
        """Learn words, and how the languages' lengths compare, from trusted pairs and these sure links."""
        self.words.learn(_in_words(sample(found)))
        sentences = sample(list(filter(is_sentence, [*self._trusted, *found])))
        gaps = [_log_length(ours) - _log_length(theirs) for ours, theirs in sentences]
        # Some languages take more or fewer letters to say the same.
        self._length_offset = float(np.median(gaps)) if gaps else 0.0

    def trusting(self, pairs: Translations) -> Self:
        """A copy that trusts these pairs too, and has forgotten the links that this one learned."""
        taught = copy(self)
        taught._trusted, taught.words = [*self._trusted, *pairs], copy(self.words)
        taught.words.trusted = self.words.trusted.learn(_in_words(sample(pairs)))
        taught.learn([])
        return taught

    def length_gap(self, ours: str, theirs: str) -> float:
        """The logarithm of how many times longer our sentence is than a translation of theirs would be."""
        return _log_length(ours) - _log_length(theirs) - self._length_offset

    def of_pairs(self, pairs: Translations) -> Matrix:
        """The `similarity` of each pair's two sentences."""
        tiles = (pairs[start : start + _TILE] for start in range(0, len(pairs), _TILE))
        return np.concatenate([self.similarity(*zip(*tile, strict=True)).diagonal() for tile in tiles])

    def similarity(self, ours: Sequence[str], theirs: Sequence[str]) -> Matrix:
        """A row for each of our sentences and a column for each of theirs."""
        length_gap = np.abs(_lengths(ours)[:, None] - _lengths(theirs) - self._length_offset)
        similarity = -_LENGTH_WEIGHT * length_gap
        our_words, their_words = ([words_of(sentence) for sentence in side] for side in (ours, theirs))
        tiles = ([slice(at, at + _TILE) for at in range(0, len(side), _TILE)] for side in (ours, theirs))
        for rows, columns in product(*tiles):
            similarity[rows, columns] += self._wording(our_words[rows], their_words[columns])
        return similarity

    def _wording(self, ours: list[Words], theirs: list[Words]) -> Matrix:
        # The lesser share: a sentence that says much more than the other is no translation of it.
        covered = np.minimum(*self.words.coverage(ours, theirs))
        # Translations tend to keep the order of what they say; sentences that share a fact do not.
        spelled = ([" ".join(words) for words in side] for side in (ours, theirs))
        in_order = cdist(*spelled, scorer=Indel.normalized_similarity, dtype=np.float32)
        wording = covered + _ORDER_WEIGHT * in_order + _GRAM_WEIGHT * self.grams.similarity(ours, theirs)
        if self._trusted:
            wording += _LIKELIHOOD_WEIGHT * self.words.likelihood(ours, theirs)
        return wording


def _log_length(sentence: str) -> float:
    return log(len(stretched(sentence)) + _LENGTH_SLACK)


def _lengths(sentences: Sequence[str]) -> Matrix:
    return np.array(list(map(_log_length, sentences)), np.float32)


def _in_words(pairs: Translations) -> list[tuple[Words, Words]]:
    return [(words_of(ours), words_of(theirs)) for ours, theirs in pairs]


def is_sentence(pair: tuple[str, str]) -> bool:
    """As against a dictionary's entry or a heading."""
    return len(stretched(pair[1])) > 3 * _LENGTH_SLACK


def sample(items: Sequence[Item], most: int = _SAMPLE) -> Sequence[Item]:
    """Evenly spread over the items."""
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
