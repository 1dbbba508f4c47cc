"""What is known of one language: its words, their frequencies, and which follow which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Self

import numpy as np

from parlata.lexicon.parts import romanised
from parlata.lexicon.spelling import Array
from parlata.models.phrases.ngrams import FIRST_TOKEN, UNKNOWN, kneser_ney, prefix_tree
from parlata.models.phrases.tokens import GLUE, first_word, is_word
from parlata.text.languages import language

# The n-gram models and their orders. Endings show agreement, also between words that are rare.
ORDERS = {"word_model": 4, "ending_model": 5}
RAREST = 1e-8
_OWN_CLASSES = 150  # The commonest words stand for themselves among the endings.
_MOST_LISTED = 200_000


@dataclass
class LanguageModel:
    code: str
    counts: dict[str, int]  # Of tokens as they are written inside a sentence; the commonest first.
    ngrams: tuple[Array, ...] = ()

    @classmethod
    def learn(cls, code: str, sentences: Sequence[list[str]]) -> Self:
        inside = cls(
            code, Counter(token for sentence in sentences for token in _without_first_word(sentence))
        )
        counts = Counter(token for sentence in sentences for token in inside.truecased(sentence))
        model = cls(code, dict(counts.most_common()))
        numbers = {token: model.numbers(token) for token in set().union(*sentences)}
        model.ngrams = tuple(
            kneser_ney([[numbers[token][kind] for token in sentence] for sentence in sentences], order)
            for kind, order in enumerate(ORDERS.values())
        )
        return model

    def truecased(self, tokens: list[str]) -> list[str]:
        """With the first word in lower case, if it is oftener so."""
        if (place := first_word(tokens)) is None:
            return tokens
        word, lower = tokens[place], tokens[place].lower()
        is_common = self.counts.get(lower, 0) > self.counts.get(word, 0) or lower.endswith(GLUE)
        return [*tokens[:place], lower, *tokens[place + 1 :]] if is_common else tokens

    def is_name(self, word: str) -> bool:
        """A guess, for a lower-case word whose capitals said nothing."""
        if word in self.counts or word.title() in self.counts:
            return self.counts.get(word.title(), 0) > self.counts.get(word, 0)
        return word not in self.frequencies

    def numbers(self, token: str) -> list[int]:
        """In each n-gram model."""
        return [
            known.get(name, UNKNOWN) for name, known in zip(self._names(token), self._numbers, strict=True)
        ]

    @cached_property
    def letters(self) -> set[str]:
        text = "".join(self.counts)
        return {*text.lower(), *text.upper()}

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Of lower-case words, in the training text and in wordfreq's list, if it has the language."""
        own = Counter[str]()
        for token, times in self.counts.items():
            own[token.lower()] += times
        found, total = dict(_listed_frequencies(self.code)), own.total()
        for word, times in own.items():
            found[word] = found.get(word, 0) + (times - 0.7) / total
        return found

    @cached_property
    def word_tree(self) -> Array:
        words = [word for word in self.frequencies if is_word(word)]
        masses = np.array([1e-30, *(self.frequencies[word] for word in words)])
        return prefix_tree(["", *words], masses, straying=-30, stray_letter=-2)

    @cached_property
    def _commonest(self) -> set[str]:
        return set(map(_word, islice(self.counts, _OWN_CLASSES)))

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        kinds = zip(*map(self._names, self.counts), strict=True)
        return [dict(zip(dict.fromkeys(names), count(FIRST_TOKEN))) for names in kinds]

    def _names(self, token: str) -> tuple[str, str]:
        """An opening vowel decides an article's form."""
        word = _word(token)
        opening = "a" if romanised(word).startswith(tuple("aeiou")) else ""
        return word, word if word in self._commonest else f"{opening}-{word[-2:]}"


def _without_first_word(tokens: list[str]) -> list[str]:
    place = first_word(tokens)
    return tokens if place is None else tokens[:place] + tokens[place + 1 :]


def _word(token: str) -> str:
    return "0" if token.strip(GLUE).isdecimal() else token.lower()


def _listed_frequencies(code: str) -> list[tuple[str, float]]:
    import wordfreq  # It takes a while, and planning needs none of it.

    short = language(code).short_code
    if short not in wordfreq.available_languages():
        return []
    bands = enumerate(wordfreq.get_frequency_list(short))
    listed = ((word, wordfreq.cB_to_freq(-band)) for band, words in bands for word in words)
    return list(islice(listed, _MOST_LISTED))
