"""Which verdicts name a pair, and what they make of it.

Texts are compared by their folded keys, so a row may be typed without accents or with other quotes.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from parlata.io.tables import Languages, Objection, Pair
from parlata.people.review import suggestions
from parlata.people.review.verdicts import (
    ACCEPTED,
    BETWEEN_PLACES,
    CAUTION,
    FIXED,
    NAMED_IN,
    REJECTED,
    REVIEW,
    REVIEWER,
    TABLE,
    Verdict,
    earlier_column,
)
from parlata.text import unmatched
from parlata.text.keys import folded
from parlata.text.sentences import split_sentences

Key = tuple[str, ...]
_ANY = "*"  # In a key, the side that a row does not give.


def key_of(texts: Iterable[str]) -> Key:
    return tuple(map(folded, texts))


class Sought:
    """Texts of one language, to be found as a whole text or as one of its sentences."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._keys, self._language = set(key_of(texts)) - {""}, language
        self._automaton = AhoCorasick(self._keys)

    def within(self, text: str) -> dict[str, str]:
        """By its key, each that is found, as `text` spells it."""
        if not (self._keys and self._automaton.find_matches_as_indexes(folded(text))):
            return {}
        parts = (*split_sentences(text, self._language), text)
        return {folded(part): part for part in parts if folded(part) in self._keys}


class Ruling(NamedTuple):
    objection: Objection | None = None
    is_vouched_for: bool = False  # Then no filter may reject it.


class Verdicts:
    """A verdict holds for its pair in every source, and for what the corpus takes as its duplicates."""

    def __init__(self, verdicts: Iterable[Verdict], languages: Languages) -> None:
        # A reader's poor copy of a good pair must not take that pair down with it.
        self.all = [verdict for verdict in verdicts if verdict.source != suggestions.SOURCE]
        self._earlier = list(map(earlier_column, languages))
        self.columns = [REVIEW, NAMED_IN, *self._earlier] if self.all else []
        self._by_name: dict[str | Key, list[Verdict]] = defaultdict(list)
        for verdict in self.all:
            if verdict.id:
                self._by_name[verdict.id].append(verdict)
            # An acceptance on a sheet vouches for no other spelling, which may be full of debris.
            if any(verdict.judged) and (verdict.by, verdict.verdict) != (REVIEWER, ACCEPTED):
                key = tuple(folded(text) if text or verdict.id else _ANY for text in verdict.judged)
                self._by_name[key].append(verdict)
        about_sentences = [verdict for verdict in self.all if verdict.is_about_sentence]
        self._sentences = [
            Sought((verdict.judged[side] for verdict in about_sentences), code)
            for side, code in enumerate(languages)
        ]

    def apply(self, pair: Pair) -> Ruling:
        """Fix and mark the pair. The table outranks the sheets, and within each the most cautious wins."""
        if not (self.all and (verdicts := self._about(pair))):
            return Ruling()
        texts = reduce(self._fixed, verdicts, pair.texts)
        if texts != pair.texts:  # A row may name the pair as the corpus now has it.
            later = [v for v in self._about(Pair(*texts)) if v.by == TABLE and v not in verdicts]
            texts, verdicts = reduce(self._fixed, later, texts), verdicts + later
        pair.extra[NAMED_IN] = BETWEEN_PLACES.join(verdict.sheet for verdict in verdicts)

        # To mend a sentence's spelling says nothing of its translation.
        deciding = (v for v in verdicts if not (v.verdict == FIXED and v.is_about_sentence))
        winner = max(deciding, key=lambda v: (v.by == TABLE, CAUTION.index(v.verdict)), default=None)
        if winner and winner.verdict == REJECTED:
            return Ruling((winner.by, ": ".join(filter(None, (winner.sheet, winner.comment)))))
        pair.extra[REVIEW] = ACCEPTED if texts == pair.texts else FIXED
        if texts != pair.texts:
            pair.extra.update(zip(self._earlier, pair.texts, strict=True))
            pair.text, pair.partner_text = texts
            for column in unmatched.COLUMNS:  # They point into the old texts.
                pair.extra.pop(column, None)
        return Ruling(is_vouched_for=bool(winner))

    def _about(self, pair: Pair) -> list[Verdict]:
        """In the order in which their fixes are made: the sheets', the table's, and last a sentence's."""
        ours, theirs = key_of(pair.texts)
        names: list[str | Key] = [(ours, theirs), pair.id, (ours, _ANY), (_ANY, theirs)]
        found = [verdict for name in names for verdict in self._by_name.get(name, ())]
        our_sentences, their_sentences = map(Sought.within, self._sentences, pair.texts)
        for name in (*((key, _ANY) for key in our_sentences), *((_ANY, key) for key in their_sentences)):
            found += (verdict for verdict in self._by_name[name] if verdict.is_about_sentence)
        return sorted(dict.fromkeys(found), key=lambda v: (v.by == TABLE, v.is_about_sentence))

    def _fixed(self, texts: tuple[str, str], verdict: Verdict) -> tuple[str, str]:
        if verdict.verdict != FIXED:
            return texts
        if verdict.by == REVIEWER:
            return verdict.wanted
        sides = list(texts)
        for side, fix in enumerate(verdict.fixes):
            if fix and not verdict.is_about_sentence:
                sides[side] = fix
            elif fix and (old := self._sentences[side].within(texts[side]).get(folded(verdict.judged[side]))):
                sides[side] = texts[side].replace(old, fix)
        return sides[0], sides[1]
