"""What is known of one language: its words, their frequencies, and which follow which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count, islice
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process

from parlata.lexicon.spelling import Array
from parlata.models.phrases.ngrams import FIRST_TOKEN, UNKNOWN, kneser_ney, prefix_tree
from parlata.models.phrases.tokens import GLUE, ending, first_word, is_vowel, is_word
from parlata.text.languages import language

# The n-gram models and their orders. Endings show agreement, also between words that are rare.
ORDERS = {"word_model": 4, "ending_model": 5, "paradigm_model": 4}
SLOT = "\x1e"  # Before an ending, it stands for any word that has it. Tidy text has none.
RAREST = 1e-8
_OWN_CLASSES = 150  # The commonest words stand for themselves among the endings.
_MOST_LISTED, _MOST_SEARCHED = 200_000, 60_000


@dataclass
class LanguageModel:
    code: str
    counts: dict[str, int]  # Of tokens as they are written inside a sentence; the commonest first.
    ngrams: tuple[Array, ...] = ()
    paradigms: list[str] = field(default_factory=list)  # In the order of their numbers.

    @classmethod
    def learn(cls, code: str, sentences: Sequence[list[str]]) -> Self:
        inside = cls(
            code, Counter(token for sentence in sentences for token in _without_first_word(sentence))
        )
        counts = Counter(token for sentence in sentences for token in inside.truecased(sentence))
        model = cls(code, dict(counts.most_common()))
        model.paradigms = [*dict.fromkeys(map(model._paradigm, model.counts))]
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
        names = _word(token), self._ending(token), self._paradigm(token)
        return [known.get(name, UNKNOWN) for name, known in zip(names, self._numbers, strict=True)]

    def slot(self, token: str) -> str:
        """What stands for it in a pattern."""
        is_content = token not in self.commonest and token == token.lower() and is_word(token)
        return SLOT + ending(token) if is_content else token

    def nearest(self, spelled: str) -> dict[str, float]:
        """Real words that begin and look like it, each with its likeness in percent."""
        found = process.extract(
            spelled, self._by_first_letter[spelled[0]], scorer=fuzz.ratio, limit=3, score_cutoff=78
        )
        return {word: likeness for word, likeness, _ in found}

    @cached_property
    def has_word_list(self) -> bool:
        return bool(_listed_frequencies(self.code))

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
        return prefix_tree(["", *words], masses, backoff=-30, letter_log_p=-2)

    @cached_property
    def commonest(self) -> dict[str, None]:
        return dict.fromkeys(map(_word, islice(self.counts, _OWN_CLASSES)))

    @cached_property
    def _by_first_letter(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in islice(filter(is_word, self.frequencies), _MOST_SEARCHED):
            found[word[0]].append(word)
        return found

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        kinds = map(_word, self.counts), map(self._ending, self.counts), self.paradigms
        return [dict(zip(dict.fromkeys(names), count(FIRST_TOKEN))) for names in kinds]

    @cached_property
    def _last_letters(self) -> dict[str, str]:
        """By all of a word but its last letter."""
        found: dict[str, str] = defaultdict(str)
        for word in self.frequencies:
            found[word[:-1]] += word[-1]
        return found

    def _ending(self, token: str) -> str:
        """An opening vowel decides an article's form."""
        word = _word(token)
        return word if word in self.commonest else f"{'a' * is_vowel(word[0])}-{word[-2:]}"

    def _paradigm(self, token: str) -> str:
        """Its last letter, and those of its sister forms: an -e beside an -a is not an -e beside an -i."""
        word = _word(token)
        if word in self.commonest:
            return word
        if token != token.lower() or not is_word(token):
            return "Name" if token[0].isalpha() else "-"
        stem, least = word[:-1], self.frequencies.get(word, 0) / 20
        sisters = {x: self.frequencies[stem + x] for x in self._last_letters.get(stem, "") if x != word[-1]}
        likeliest = sorted((x for x in sisters if sisters[x] > least), key=lambda x: -sisters[x])[:2]
        return f"-{word[-1]} {''.join(sorted(likeliest))}"


def _without_first_word(tokens: list[str]) -> list[str]:
    place = first_word(tokens)
    return tokens if place is None else tokens[:place] + tokens[place + 1 :]


def _word(token: str) -> str:
    return "0" if token.strip(GLUE).isdecimal() else token.lower()


@cache
def _listed_frequencies(code: str) -> list[tuple[str, float]]:
    import wordfreq  # It takes a while, and planning needs none of it.

    short = language(code).short_code
    if short not in wordfreq.available_languages():
        return []
    bands = enumerate(wordfreq.get_frequency_list(short))
    listed = ((word, wordfreq.cB_to_freq(-band)) for band, words in bands for word in words)
    return list(islice(listed, _MOST_LISTED))
