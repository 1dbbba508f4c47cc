"""How many of a sentence's words have a counterpart in another: a cognate, or a learned translation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from math import log

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from parlata.align.grams import Matrix, Words

# Shares of their letters: unrelated words have up to the first in common, sure cognates the second.
_UNLIKE, _ALIKE = 0.5, 0.85
# Dice coefficients over sure pairs: below the first is chance, from the second a sure translation.
_UNRELATED, _RELATED = 0.25, 0.65


class _Side:
    """Sentences as one run of word numbers."""

    def __init__(self, sentences: Sequence[Iterable[str]]) -> None:
        self.numbers: dict[str, int] = {}
        rows = [[self.numbers.setdefault(word, len(self.numbers)) for word in words] for words in sentences]
        self.tokens = np.fromiter(chain.from_iterable(rows), np.intp)
        self.bounds = np.cumsum([0, *map(len, rows)])

    def counts(self) -> csr_array:
        """A row for each sentence and a column for each word."""
        return csr_array((np.ones(len(self.tokens), np.float32), self.tokens, self.bounds))

    def best_in_each_sentence(self, by_word: Matrix) -> Matrix:
        rows = np.ascontiguousarray(by_word)
        return np.array([rows[self.tokens[start:end]].max(axis=0) for start, end in pairwise(self.bounds)])

    def mean_in_each_sentence(self, by_word: Matrix, weights: Matrix) -> Matrix:
        counts = self.counts()
        return counts @ (by_word * weights[:, None]) / (counts @ weights)[:, None]


class WordMatches:
    def __init__(self, ours: Sequence[Words], theirs: Sequence[Words]) -> None:
        """These samples of the two languages tell which words are rare, and so count for more."""
        self._holding = [Counter(chain.from_iterable(map(set, sample))) for sample in (ours, theirs)]
        self._sizes = len(ours), len(theirs)
        self.lexicon: dict[str, dict[str, float]] = {}

    def learn(self, pairs: Sequence[tuple[Words, Words]]) -> None:
        """Replace the lexicon with the words that keep turning up together in these translations."""
        self.lexicon = {}
        if not pairs:
            return
        ours, theirs = (_Side([dict.fromkeys(pair[side]) for pair in pairs]) for side in (0, 1))
        together = (ours.counts().T @ theirs.counts()).tocoo()
        apart = np.bincount(ours.tokens)[together.row] + np.bincount(theirs.tokens)[together.col]
        # One meeting is discounted, or a pair would vouch for itself.
        dice = 2 * (together.data - 1) / (apart - 1)
        our_words, their_words = list(ours.numbers), list(theirs.numbers)
        for cell in np.flatnonzero(dice > _UNRELATED):
            translations = self.lexicon.setdefault(our_words[together.row[cell]], {})
            translations[their_words[together.col[cell]]] = min(1, dice[cell] / _RELATED)

    def coverage(
        self, our_sentences: Sequence[Words], their_sentences: Sequence[Words]
    ) -> tuple[Matrix, Matrix]:
        """For each pair of sentences, the share of ours that is matched, and the share of theirs."""
        ours, theirs = _Side(our_sentences), _Side(their_sentences)
        alike = cdist(
            list(ours.numbers), list(theirs.numbers), scorer=Indel.normalized_similarity, dtype=np.float32
        )
        alike = np.clip((alike - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1)
        for word, row in ours.numbers.items():
            for other, strength in self.lexicon.get(word, {}).items():
                if (column := theirs.numbers.get(other)) is not None:
                    alike[row, column] = max(alike[row, column], strength)
        return (
            ours.mean_in_each_sentence(theirs.best_in_each_sentence(alike.T).T, self._rarity(ours, 0)),
            theirs.mean_in_each_sentence(ours.best_in_each_sentence(alike).T, self._rarity(theirs, 1)).T,
        )

    def _rarity(self, words: _Side, side: int) -> Matrix:
        holding, size = self._holding[side], self._sizes[side]
        return np.array([log((size + 2) / (holding.get(word, 0) + 1)) for word in words.numbers], np.float32)
