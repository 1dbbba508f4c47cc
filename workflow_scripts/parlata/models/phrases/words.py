"""The translations that one word may have, each with the features by which it is weighed."""

import math
from collections import defaultdict
from functools import cached_property
from unicodedata import combining, normalize

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from parlata.models.phrases.language import RAREST, LanguageModel
from parlata.models.phrases.respelling import Respeller
from parlata.models.phrases.table import Entry, PhraseTable
from parlata.models.phrases.tokens import capitalised, is_word, skeleton, unaccented

Features = dict[str, float]
Options = dict[str, Features]  # By the target phrase.

COMMON = 20  # A word that was seen so often is left to the table.
_RARE = 4
_LONGEST_WORD = 30
_SHORTEST_ANALOGY = 5  # Letters. Shorter words look alike by chance.


class WordGuesser:
    """For one direction. A rare word is respelled, or borrows the translation of one that looks like it."""

    def __init__(
        self, source: LanguageModel, target: LanguageModel, table: PhraseTable, respeller: Respeller
    ) -> None:
        self._source, self._target, self._table, self._respeller = source, target, table, respeller

    def usual_form(self, token: str) -> str:
        """A known word in place of an unknown one that differs from it only in its accents."""
        if token in self._source.counts or not token.islower():
            return token
        return self._by_unaccented.get(unaccented(token), token)

    def options(self, token: str) -> Options:
        """At least one; those with the most support first."""
        word = token.lower()
        recased = str if token == word else str.upper if token[1:].isupper() else capitalised
        options: Options = defaultdict(dict, {x.target: of_entry(x) for x in self._table.faithful(token)})
        if token != word:
            for entry in self._table.faithful(self.usual_form(word))[:4]:
                options.setdefault(recased(entry.target), of_entry(entry) | {"recased": 1})
        seen = max((math.exp(one["source_count"]) for one in options.values()), default=0)
        if token[0].isalpha() and len(word) <= _LONGEST_WORD and seen < COMMON:
            for target, features in self._guesses(word, seen).items():
                options[token if target == word else recased(target)] |= features
        if not options or token != word:
            options.setdefault(token, {"copied": 1})
        if token != word:
            options[token]["same_name"] = 1
        for target, features in options.items():
            features |= self.of_guess(target) | {"word_seen": math.log1p(seen), "word_unseen": not seen}
            features["guess_despite_table"] = 0 if "in_table" in features else math.log1p(seen)
        _add_consensus(options)
        return dict(sorted(options.items(), key=lambda option: -option[1]["support"]))

    def of_guess(self, target: str) -> Features:
        frequency = self._target.frequencies.get(target.lower(), 0)
        return {
            "guess_frequency": math.log1p(frequency / RAREST) / 5,
            "guess_accents": sum(map(bool, map(combining, normalize("NFD", target)))),
            "guess_unlisted": not frequency and is_word(target),
        }

    def _guesses(self, word: str, seen: float) -> Options:
        found: Options = defaultdict(dict)
        spellings = self._spellings(word) if is_word(word) else {}
        best = max(spellings.values(), default=0)
        for spelled, log_p in spellings.items():
            found[spelled] = {
                "respelled": 1,
                "spelling_gap": max(log_p - best, -15),
                "spelling_share": math.exp((log_p - best) / 3),
                "spelling_fit": max(log_p / (len(word) + 1), -6),
            }
        if seen < _RARE:
            if word in self._target.frequencies:
                found[word]["copied"] = 1
            for target, features in self._by_analogy(word).items():
                found[target] |= features
            if len(likeliest := next(iter(spellings), "")) >= _SHORTEST_ANALOGY:
                for target, likeness in self._target.nearest(likeliest).items():
                    found[target] |= {"near": 1, "near_distance": (100 - likeness) / 10}
        return found

    def _spellings(self, word: str) -> dict[str, float]:
        """The likeliest of all, and then the likeliest that are words."""
        free, listed = (self._respeller.spellings(word, self._target.word_tree, x) for x in (0, 0.4))
        words = [one for one in listed.items() if one[0] in self._target.frequencies]
        return dict([*free.items()][:3] + words[:8])

    def _by_analogy(self, word: str) -> Options:
        """Translations of words that look like this one. A short word may be a variant of a common one."""
        is_short = len(word) < _SHORTEST_ANALOGY
        query, known = (word, self._commonest) if is_short else (skeleton(word), self._skeletons)
        found: Options = {}
        for _, likeness, other in process.extract(
            query, known, scorer=fuzz.ratio, limit=6, score_cutoff=50 if is_short else 75
        ):
            for entry in self._table.faithful(other)[: 0 if other == word else 2]:
                p, distance = entry.together / (entry.source_count + 1), (100 - likeness) / 10
                own = found.setdefault(
                    entry.target,
                    {
                        "analogy": 1,
                        "analogy_short": is_short,
                        "analogy_distance": distance,
                        "analogy_log_p": math.log(p),
                        "analogy_count": math.log(entry.together),
                        "analogy_same_end": word[-1] == other[-1],
                        "analogy_trust": 0,
                    },
                )
                own["analogy_trust"] += p * math.exp(-distance)
        return found

    @cached_property
    def _by_unaccented(self) -> dict[str, str]:
        return {unaccented(token): token for token in reversed(self._source.counts) if token.islower()}

    @cached_property
    def _skeletons(self) -> dict[str, str]:
        words = (word for word in self._source.counts if word.islower() and word in self._table.rows)
        return {word: skeleton(word) for word in words if is_word(word)}

    @cached_property
    def _commonest(self) -> dict[str, str]:
        return {word: word for word in self._source.commonest if word.islower()}


def of_entry(entry: Entry) -> Features:
    return {
        "in_table": 1,
        "count": math.log(entry.together),
        "source_count": math.log(entry.source_count),
        "target_count": math.log(entry.target_count),
        "rarity": 1 / entry.together,
        "share": entry.together / (entry.source_count + 1),
        "lexical": entry.forward,
        "lexical_backward": entry.backward,
        "in_order": entry.in_order,
        "count_in_order": math.log1p(entry.together * entry.in_order),
    }


def _add_consensus(options: Options) -> None:
    """`support` is a rough weight of an option's own evidence, and `consensus` its likeness to the others."""
    for own in options.values():
        spelling = own.get("spelling_share", 0) ** 2 / (1 + own["word_seen"])
        near = own.get("near", 0) * math.exp(-own.get("near_distance", 0)) / 4
        guessed = (spelling + near + own.get("analogy_trust", 0)) * (0.2 if own["guess_unlisted"] else 0.7)
        own["support"] = 1e-3 + 2 * own.get("share", 0) + guessed
    supports = [own["support"] for own in options.values()]
    likeness = process.cdist([*options], [*options], scorer=Indel.normalized_similarity)
    for own, consensus in zip(
        options.values(), (likeness**3 @ supports / sum(supports)).tolist(), strict=True
    ):
        own["consensus"] = consensus
