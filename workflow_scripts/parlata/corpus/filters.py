"""The cleaning chain. A filter scores a pair; its limit in the config then decides."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from rapidfuzz.distance import Indel

from parlata.config.filters import Filters
from parlata.corpus.damage import debris, garbled_words, longest_leader, spelling_symbols
from parlata.corpus.mined import name_conflict, number_conflict
from parlata.corpus.wrong_language import LanguageCheck
from parlata.io.tables import Languages, Objection, Pair
from parlata.text.keys import folded, template, without_punctuation
from parlata.text.languages import language
from parlata.text.scripts import stretched
from parlata.text.words import split_tokens

# Added to both lengths, so that "Sì" may translate "Certainly".
_LENGTH_SLACK = 15
_PRIOR_PAIRS = 5  # A ratio of 1 counts as much as this many pairs of the source.
_WIDEST_RATIO = 4  # No language is this much wordier than another, so such a source is no translation.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Finding(NamedTuple):
    score: float | None
    # Called only for a rejected pair. It names the side, and what is there.
    describe: Callable[[], str]


class Filter(NamedTuple):
    reason: str
    find: Callable[[Pair], Finding]


class FilterChain:
    """The filters of one source. They learn what is usual for it from a `sample` of its pairs."""

    def __init__(self, limits: Filters, languages: Languages, sample: Sequence[Pair] = ()) -> None:
        self._languages = languages
        self._sides = [[pair.texts[side] for pair in sample] for side in (0, 1)]
        self._templates: Counter[int] = Counter()
        filters = {
            "min_score": Filter("low_score", _score),
            "max_score": Filter("high_score", _score),
            "min_words": Filter("too_short", lambda pair: self._words(pair, min)),
            "max_words": Filter("too_long", lambda pair: self._words(pair, max)),
            "max_length_ratio": Filter("length_ratio", self._length_ratio),
            "max_leader": Filter("leader", self._leader),
            "max_debris": Filter("debris", self._debris),
            "max_garbled": Filter("garbled", self._garbled),
            "max_copy": Filter("copy", _copy),
            "max_wrong_language": Filter("wrong_language", self._wrong_language),
            "max_number_conflict": Filter("number_conflict", self._number_conflict),
            "max_name_conflict": Filter("name_conflict", _name_conflict),
            "max_per_template": Filter("template", self._template),
        }
        self._steps = [(key, limit, filters[key]) for key, limit in limits if limit is not None]
        self.limit_of = {step.reason: key for key, _, step in self._steps}

    def objection(self, pair: Pair) -> Objection | None:
        """The reason of the first filter that refuses the pair, with what it found, its score and limit."""
        for code, text in zip(self._languages, pair.texts, strict=True):
            if not folded(text):
                return "empty", f"{code} has no letters or digits"
        for key, limit, step in self._steps:
            score, describe = step.find(pair)
            if score is None:
                return "no_score", f"{key} needs a number in a score column"
            if score < limit if key.startswith("min_") else score > limit:
                return step.reason, f"{describe()}: {score:.4g} against {key} {limit:g}"
        return None

    @cached_property
    def usual_ratio(self) -> float:
        """How many times longer our side is than the partner's, in the median pair."""
        lengths = (map(len, map(stretched, texts)) for texts in self._sides)
        ratios = [ours / theirs for ours, theirs in zip(*lengths, strict=True) if ours and theirs]
        return min(max(median(ratios + [1] * _PRIOR_PAIRS), 1 / _WIDEST_RATIO), _WIDEST_RATIO)

    @cached_property
    def language_checks(self) -> list[LanguageCheck]:
        return list(map(LanguageCheck, self._languages, self._languages[::-1], self._sides))

    @cached_property
    def _spelling_symbols(self) -> list[set[str]]:
        return list(map(spelling_symbols, self._sides))

    def _words(self, pair: Pair, pick: Callable[[Iterable[int]], int]) -> Finding:
        counts = [len(split_tokens(text)) for text in pair.texts]
        count = pick(counts)
        return Finding(count, lambda: f"words in {self._languages[counts.index(count)]}")

    def _length_ratio(self, pair: Pair) -> Finding:
        ours, theirs = _lengths(pair, self.usual_ratio)

        def describe() -> str:
            sides = [
                f"{code} ({len(text)} characters)"
                for code, text in zip(self._languages, pair.texts, strict=True)
            ]
            return " is unusually long for ".join(sides if ours > theirs else sides[::-1])

        return Finding(max(ours, theirs) / min(ours, theirs), describe)

    def _leader(self, pair: Pair) -> Finding:
        count, code = max(zip(map(longest_leader, pair.texts), self._languages, strict=True))
        return Finding(count, lambda: f"{code} has a run of dots")

    def _debris(self, pair: Pair) -> Finding:
        """Symbols that both sides have were put there by the author."""
        ours, theirs = map(debris, pair.texts, self._spelling_symbols)
        unshared = ours - theirs, theirs - ours
        return Finding(
            sum(map(Counter.total, unshared)), lambda: self._each_has(map(Counter.elements, unshared))
        )

    def _garbled(self, pair: Pair) -> Finding:
        found = list(map(garbled_words, pair.texts, pair.texts[::-1], self._spelling_symbols))
        shares = (
            len(words) / len(split_tokens(text))
            for words, text in zip(found, pair.texts, strict=True)
            if words
        )
        return Finding(max(shares, default=0), lambda: self._each_has(found))

    def _wrong_language(self, pair: Pair) -> Finding:
        sides = zip(self.language_checks, pair.texts, self._languages, strict=True)
        odds, label, code = max(((*check(text), code) for check, text, code in sides), key=itemgetter(0))
        return Finding(odds, lambda: f"{code} reads as {language(label).names[0]} ({label})")

    def _number_conflict(self, pair: Pair) -> Finding:
        def describe() -> str:
            ours, theirs = (Counter(_NUMBER.findall(text)) for text in pair.texts)
            return self._each_has((ours - theirs, theirs - ours))

        return Finding(number_conflict(pair), describe)

    def _template(self, pair: Pair) -> Finding:
        """How many pairs with this one's template have got this far, itself included."""
        shape = template(pair.text)
        self._templates[hash(shape)] += 1
        return Finding(self._templates[hash(shape)], lambda: f"{self._languages[0]} repeats '{shape}'")

    def _each_has(self, found: Iterable[Iterable[str]]) -> str:
        listed = (" ".join(things) for things in found)
        sides = zip(self._languages, listed, strict=True)
        return " and ".join(f"{code} has '{things}'" for code, things in sides if things)


def length_ratio(pair: Pair) -> float:
    shorter, longer = sorted(_lengths(pair, usual_ratio=1))
    return longer / shorter


def _lengths(pair: Pair, usual_ratio: float) -> tuple[float, float]:
    """Scaled so that they are equal in a usual pair."""
    ours, theirs = (len(stretched(text)) for text in pair.texts)
    return ours / usual_ratio**0.5 + _LENGTH_SLACK, theirs * usual_ratio**0.5 + _LENGTH_SLACK


def _score(pair: Pair) -> Finding:
    return Finding(pair.score, lambda: "the pair's score")


def _copy(pair: Pair) -> Finding:
    """Accents count here: they can be all that tells two close languages apart."""
    likeness = Indel.normalized_similarity(*map(without_punctuation, pair.texts))
    return Finding(likeness, lambda: "both sides have the same letters")


def _name_conflict(pair: Pair) -> Finding:
    return Finding(name_conflict(pair), lambda: "each side has a name that the other lacks")
