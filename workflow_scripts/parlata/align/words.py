"""How many of a sentence's words have a counterpart in another: a cognate, or a learned translation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, repeat

import numpy as np
from scipy.sparse import csr_array

from parlata.align.grams import Matrix, Words
from parlata.lexicon.lexicon import Lexicon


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

    def shares(self) -> csr_array:
        """The same, divided by each sentence's length."""
        lengths = np.diff(self.bounds)
        return csr_array((np.repeat(1 / lengths, lengths).astype(np.float32), self.tokens, self.bounds))

    def best_in_each_sentence(self, by_word: Matrix) -> Matrix:
        rows = np.ascontiguousarray(by_word)
        return np.array([rows[self.tokens[start:end]].max(axis=0) for start, end in pairwise(self.bounds)])

    def mean_in_each_sentence(self, by_word: Matrix, weights: Matrix) -> Matrix:
        counts = self.counts()
        return counts @ (by_word * weights[:, None]) / (counts @ weights)[:, None]


class WordMatches:
    def __init__(self, ours: Sequence[Words], theirs: Sequence[Words], trusted: Lexicon) -> None:
        """These samples of the two languages tell which words are rare, and so count for more."""
        self._holding = [Counter(chain.from_iterable(map(set, sample))) for sample in (ours, theirs)]
        self._sizes = len(ours), len(theirs)
        self.trusted = self.lexicon = trusted

    def learn(self, found: Sequence[tuple[Words, Words]]) -> None:
        self.lexicon = self.trusted.learn(found, guessed=True)

    def coverage(
        self, our_sentences: Sequence[Words], their_sentences: Sequence[Words]
    ) -> tuple[Matrix, Matrix]:
        """For each pair of sentences, the share of ours that is matched, and the share of theirs."""
        ours, theirs = _Side(our_sentences), _Side(their_sentences)
        our_words, their_words = list(ours.numbers), list(theirs.numbers)
        alike = self.lexicon.strengths(our_words, their_words)
        return (
            ours.mean_in_each_sentence(theirs.best_in_each_sentence(alike.T).T, self.rarity(our_words, 0)),
            theirs.mean_in_each_sentence(ours.best_in_each_sentence(alike).T, self.rarity(their_words, 1)).T,
        )

    def likelihood(self, our_sentences: Sequence[Words], their_sentences: Sequence[Words]) -> Matrix:
        """For each pair, the log odds of each side's words given the other's, as in IBM model 1, per word.

        It sums up associations that are too faint to count as counterparts. Only trusted pairs may teach
        these: a link that had been learned would explain itself.
        """
        ours, theirs = _Side(our_sentences), _Side(their_sentences)
        lifts = self.trusted.lifts(list(ours.numbers), list(theirs.numbers))
        our_shares, their_shares = ours.shares(), theirs.shares()
        forwards = our_shares @ np.log1p(their_shares @ lifts.T).T
        return (forwards + (their_shares @ np.log1p(our_shares @ lifts).T).T) / 2

    def rarity(self, words: Words, side: int) -> Matrix:
        holding = np.fromiter(map(self._holding[side].get, words, repeat(0)), np.float32, len(words))
        return np.log((self._sizes[side] + 2) / (holding + 1))
