"""The translations that a phrase may have, each with the features by which it is weighed."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from rapidfuzz.distance import LCSseq

from parlata.lexicon.parts import romanised
from parlata.models.phrases.language import ORDERS, RAREST, SLOT, LanguageModel
from parlata.models.phrases.ngrams import step
from parlata.models.phrases.respelling import Respeller
from parlata.models.phrases.table import PhraseTable
from parlata.models.phrases.tokens import ending, fixed_parts, is_word, unaccented, words_in
from parlata.models.phrases.words import COMMON, Features, Options, WordGuesser, of_entry

LONGEST_PATTERN = 2
_WORDS_REMEMBERED = 10_000
_OF_TOKENS = ("marks", "frequency", "unseen", "common", *(f"{name}_alone" for name in ORDERS))
_INFLECTED = 4  # So many of a word's options are given other endings.


class Proposer:
    """For one direction.

    `patterns` is a table in which all but the commonest words are reduced to their endings. It knows how
    endings correspond, and where one language has an auxiliary or an article and the other has none.
    """

    def __init__(
        self,
        source: LanguageModel,
        target: LanguageModel,
        table: PhraseTable,
        patterns: PhraseTable,
        respeller: Respeller,
    ) -> None:
        self.source, self.target, self.table = source, target, table
        self.patterns, self.respeller = patterns, respeller
        self.words = WordGuesser(source, target, table, respeller)
        self._of_word = lru_cache(_WORDS_REMEMBERED)(self.words.options)
        self._of_token = lru_cache(_WORDS_REMEMBERED)(self._token_features)

    def options(self, phrase: str) -> Options:
        """A single token always has one."""
        tokens = words_in(phrase)
        if len(tokens) > 1:
            options = {entry.target: of_entry(entry) for entry in self.table.faithful(phrase)}
        else:
            options = {target: dict(own) for target, own in self._of_word(phrase).items()}
            options |= self._dropped(phrase)
        if len(tokens) <= LONGEST_PATTERN:
            for target, of_word, of_pattern in self._by_pattern(tokens):
                options[target] = of_pattern | options.get(target, of_word | {"by_pattern": 1})
        letters = romanised(phrase)
        of_source = {
            "option": 1,
            "phrase": len(tokens) > 1,
            "phrase_words": len(tokens) - 1,
            "source_letters": len(letters) / 5,
            "source_capital": not phrase.islower() and bool(letters),
            "has_word_list": self.target.has_word_list,
        }
        for target, features in options.items():
            features |= of_source | self._of_target(target)
            features["shared_letters"] = shared = LCSseq.similarity(letters, romanised(target)) / 5
            features["likeness"] = shared / max(of_source["source_letters"], features["letters"], 0.2)
            features["added_tokens"] = max(0, features["tokens"] - len(tokens))
            features["new_capital"] = phrase.islower() and target != target.lower()
        return options

    def _dropped(self, token: str) -> Options:
        entry = next((one for one in self.table.entries(token) if not one.target), None)
        if not entry or entry.together < COMMON or token != token.lower() or fixed_parts(token):
            return {}
        return {"": {"dropped": 1, "dropped_log_p": math.log(entry.together / entry.source_count)}}

    def _by_pattern(self, tokens: list[str]) -> Iterator[tuple[str, Features, Features]]:
        """Targets for a phrase with one uncommon word, with that word's features and the pattern's."""
        slots = list(map(self.source.slot, tokens))
        words = [token for token, slot in zip(tokens, slots, strict=True) if slot != token]
        if len(words) != 1:
            return
        ways = (self.patterns.faithful(" ".join(one)) for one in (slots, map(_unaccented_slot, slots)))
        for entry in max(ways, key=lambda entries: entries[0].source_count if entries else 0):
            wanted = [token for token in words_in(entry.target) if token.startswith(SLOT)]
            share = entry.together / (entry.source_count + 1)
            is_plain = len(tokens) == 1 and " " not in entry.target
            if len(wanted) != 1 or not (is_plain or (entry.together > 1 and share > 0.02)):
                continue
            pattern = {"pattern": 1, "pattern_share": share**0.5, "pattern_count": math.log(entry.together)}
            pattern["pattern_backward"] = math.log(entry.together / entry.target_count)
            pattern["pattern_in_order"] = entry.in_order
            forms = self._forms(words[0], wanted[0].removeprefix(SLOT), may_inflect=entry.together > 1)
            for form, features in islice(forms, None if is_plain else 2):
                yield entry.target.replace(wanted[0], form), features, pattern

    def _forms(self, word: str, wanted: str, may_inflect: bool) -> Iterator[tuple[str, Features]]:
        """The word's translations that have this ending, or can be given it."""
        options = self._of_word(word)
        for rank, (target, features) in enumerate(options.items()):
            if ending(target) == wanted and is_word(target):
                yield target, features
            elif may_inflect and rank < _INFLECTED and is_word(target):
                stem = len(target) - len(ending(target))
                forms = [target[:size] + wanted for size in (stem, stem - 1, stem - 2, stem + 2) if size >= 3]
                listed = (form for form in forms if form in self.target.frequencies)
                form = next(listed, forms[0] if forms and not rank and not self.target.has_word_list else "")
                if form and form not in options:
                    change = len(target) - LCSseq.similarity(target, form)
                    yield form, features | self.words.of_guess(form) | {"inflected": 1, "inflection": change}

    def _of_target(self, target: str) -> Features:
        rows = list(map(self._of_token, words_in(target)))
        sums = dict(zip(_OF_TOKENS, map(sum, zip(*rows, strict=True)), strict=False))
        return sums | {"tokens": len(rows), "letters": len(target) / 5}

    def _token_features(self, token: str) -> tuple[float, ...]:
        """Those that _OF_TOKENS names."""
        frequency = (
            math.log(self.target.frequencies.get(token.lower(), 0) + RAREST) / 5 if is_word(token) else 0
        )
        numbers = self.target.numbers(token)
        # With these the weights can tell what the context adds to an n-gram model's score.
        alone = (step(nodes, 0, x)[1] / 5 for nodes, x in zip(self.target.ngrams, numbers, strict=True))
        return (
            not token[0].isalnum(),
            frequency,
            not numbers[0],
            token.lower() in self.target.commonest,
            *alone,
        )


def _unaccented_slot(slot: str) -> str:
    return SLOT + unaccented(slot[1:]) if slot.startswith(SLOT) else slot
