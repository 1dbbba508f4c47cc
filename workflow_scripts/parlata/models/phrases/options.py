"""The translations that a phrase may have, each with the features by which it is weighed."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from unicodedata import combining, normalize

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Prefix

from parlata.lexicon.parts import romanised
from parlata.models.phrases.language import RAREST, LanguageModel
from parlata.models.phrases.respelling import Respeller
from parlata.models.phrases.table import Entry, PhraseTable
from parlata.models.phrases.tokens import capitalised, is_word, words_in
from parlata.text.keys import folded

Features = dict[str, float]
Options = dict[str, Features]  # By the target phrase.

_COMMON = 20  # A word that was seen so often is left to the table.
_RARE = 4
_LONGEST_WORD = 30
_SHORTEST_ANALOGY = 5  # Letters. Shorter words look alike by chance.
_DIGITS = re.compile(r"\d+")
_DOUBLED = re.compile(r"(.)\1+")


@dataclass
class Proposer:
    """For one direction."""

    source: LanguageModel
    target: LanguageModel
    table: PhraseTable
    respeller: Respeller

    def usual_form(self, token: str) -> str:
        """A known word in place of an unknown one that differs from it only in its accents."""
        if token in self.source.counts or not token.islower():
            return token
        return self._by_plain.get(_plain(token), token)

    def options(self, phrase: str) -> Options:
        """A single token always has one."""
        numbers = _DIGITS.findall(phrase)
        options: Options = defaultdict(dict, {one.target: _of_entry(one) for one in self._entries(phrase)})
        if " " in phrase:
            for features in options.values():
                features |= {"phrase": 1, "phrase_words": phrase.count(" ")}
        elif numbers:
            options.setdefault(phrase, {"in_table": 1})
        else:
            self._add_guesses(phrase, options)
        for entry in self.table.entries(phrase):
            if not entry.target and entry.together >= _COMMON and phrase == phrase.lower() and not numbers:
                options[""] = {"dropped": 1, "dropped_log_p": math.log(entry.together / entry.source_count)}
        letters = romanised(phrase)
        for target, features in options.items():
            features |= self._of_target(target)
            features["shared_letters"] = LCSseq.similarity(letters, romanised(target)) / 5
        return options

    def _entries(self, phrase: str) -> list[Entry]:
        """Those that keep its numbers and do not drop it."""
        numbers = _DIGITS.findall(phrase)
        return [
            one for one in self.table.entries(phrase) if one.target and _DIGITS.findall(one.target) == numbers
        ]

    def _add_guesses(self, token: str, options: Options) -> None:
        word = token.lower()
        recased = str if token == word else str.upper if token[1:].isupper() else capitalised
        if token != word:
            for entry in self._entries(self.usual_form(word))[:4]:
                options.setdefault(recased(entry.target), _of_entry(entry) | {"recased": 1})
        seen = max((math.exp(one.get("source_count", 0)) for one in options.values()), default=0)
        if is_word(token) and len(word) <= _LONGEST_WORD and seen < _COMMON:
            spellings = self._spellings(word)
            best = max(spellings.values(), default=0)
            for spelled, log_p in spellings.items():
                own = options[token if spelled == word else recased(spelled)]
                if own:
                    own["confirmed"] = math.exp((log_p - best) / 3)
                else:
                    own |= {"respelled": 1, "spelling_gap": log_p - best}
                    own["spelling_fit"] = log_p / (len(word) + 1)
            if seen < _RARE and len(word) >= _SHORTEST_ANALOGY:
                for target, features in self._by_analogy(word, spellings).items():
                    own = options[recased(target)]
                    own |= {"analogy_confirms": _trust(features)} if own else features
        if not options or token != word:
            options.setdefault(token, {"copied": 1})
        if token != word:
            options[token]["same_name"] = 1
        for target, features in options.items():
            if "in_table" not in features:
                frequency = self.target.frequencies.get(target.lower(), 0)
                features["guess_despite_table"] = math.log1p(seen)
                features["guess_frequency"] = math.log1p(frequency / RAREST) / 5
                features["guess_accents"] = sum(map(bool, map(combining, normalize("NFD", target))))
                features["guess_unlisted"] = not frequency

    def _spellings(self, word: str) -> dict[str, float]:
        """The likeliest of all, and then the likeliest that are words."""
        free, listed = (self.respeller.spellings(word, self.target.word_tree, weight) for weight in (0, 0.4))
        words = [one for one in listed.items() if one[0] in self.target.frequencies]
        return dict([*free.items()][:3] + words[:8])

    def _by_analogy(self, word: str, spellings: dict[str, float]) -> Options:
        """Translations of words that look like this one, as they are and with its ending."""
        found: Options = {}
        own = next(iter(spellings), word)
        for _, likeness, other in process.extract(
            _skeleton(word), self._skeletons, scorer=fuzz.ratio, limit=4, score_cutoff=75
        ):
            if other == word:
                continue
            theirs = next(iter(self.respeller.spellings(other, self.target.word_tree, 0)), other)
            ending = _endings(theirs, own)
            for entry in self._entries(other)[:3]:
                p = entry.together / (entry.source_count + 1)
                features = {
                    "analogy": 1,
                    "analogy_distance": (100 - likeness) / 10,
                    "analogy_log_p": math.log(p),
                }
                if ending and entry.target.endswith(ending[0]) and entry.target != ending[0]:
                    inflected = entry.target.removesuffix(ending[0]) + ending[1]
                    found.setdefault(inflected, features | {"analogy_inflected": 1})
                found.setdefault(entry.target, features | {"analogy_variant": not ending})
        return found

    def _of_target(self, target: str) -> Features:
        tokens = words_in(target.lower())
        frequencies = [self.target.frequencies.get(token, 0) for token in tokens if is_word(token)]
        return {
            "tokens": len(tokens),
            "marks": sum(not token[0].isalnum() for token in tokens),
            "letters": len(target) / 5,
            "frequency": sum(math.log(one + RAREST) for one in frequencies) / 5,
            "unseen": sum(not self.target.numbers(token)[0] for token in tokens),
        }

    @cached_property
    def _by_plain(self) -> dict[str, str]:
        return {_plain(token): token for token in reversed(self.source.counts) if token.islower()}

    @cached_property
    def _skeletons(self) -> dict[str, str]:
        words = (word for word in self.source.counts if word.islower() and word in self.table.rows)
        return {word: _skeleton(word) for word in words if is_word(word)}


def _of_entry(entry: Entry) -> Features:
    return {
        "in_table": 1,
        "count": math.log(entry.together),
        "source_count": math.log(entry.source_count),
        "target_count": math.log(entry.target_count),
        "rarity": 1 / entry.together,
        "share": entry.together / (entry.source_count + 1),
        "lexical": entry.forward,
        "lexical_backward": entry.backward,
    }


def _trust(analogy: Features) -> float:
    return math.exp(analogy["analogy_log_p"]) * (1 - analogy["analogy_distance"] / 3)


def _plain(token: str) -> str:
    """An accent on the last letter is kept: it often marks another form."""
    return folded(token[:-1]) + token[-1]


def _skeleton(word: str) -> str:
    return _DOUBLED.sub(r"\1", romanised(word))


def _endings(word: str, other: str) -> tuple[str, str] | None:
    """What each has after their common stem, if they differ only in their endings."""
    stem = Prefix.similarity(word, other)
    is_inflection = word != other and stem >= max(3, len(word) - 3, len(other) - 4)
    return (word[stem:], other[stem:]) if is_inflection else None
