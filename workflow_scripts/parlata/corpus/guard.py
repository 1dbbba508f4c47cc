"""The leakage guard: does a text give away a validation or test sentence?

Texts are compared by their folded keys, so case, accents, apostrophes, spacing and punctuation
hide nothing. A character that stands for several letters is repeated in the key, so that the same
lengths hold for every script. Two indexes propose the few held-out sentences worth
comparing with a text:

- A sentence with k words changed keeps one of k+1 pieces whole. Aho-Corasick finds those pieces.
- A part of a sentence shares its short runs of letters. A table of runs finds those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import regex
from ahocorasick_rs import AhoCorasick
from rapidfuzz.distance import LCSseq

from parlata.io.tables import read_versions, table_languages
from parlata.text.keys import folded
from parlata.text.scripts import stretched
from parlata.text.sentences import split_sentences
from parlata.text.words import split_tokens

# Words that a sentence needs before one change, and two, still leave it the same sentence.
_WORDS_FOR_CHANGES = (4, 7)
# The same for a sentence inside a longer one, where any common phrase would do as its rest.
_WORDS_FOR_CHANGES_INSIDE = (7, 10)
_KEPT_LETTERS = 0.6  # The share of a sentence that must survive its changes.
_LONGEST_WORD = 20
_LONGEST_PIECE = 16  # Longer ones only make the automaton larger and slower.
_RUN, _STRIDE = 12, 4  # Every fourth run is indexed, so four runs in a row are looked up.
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…:;«»“”\"：；「」『』།׃]+")


class Leak(NamedTuple):
    kind: str  # same, changed, contains or part
    set_name: str
    sentence: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.set_name}: {self.sentence}"


class _Sentence(NamedTuple):
    key: str
    words: list[str]
    text: str
    set_name: str = ""

    @classmethod
    def of(cls, text: str, set_name: str = "") -> Self:
        words = [word for word in map(_key, split_tokens(text)) if word]
        return cls("".join(words), words, text, set_name)

    @property
    def is_distinctive(self) -> bool:
        """Too long to turn up inside another sentence by chance."""
        return len(self.key) >= 20 or (len(self.words) >= 5 and len(self.key) >= _RUN + _STRIDE - 1)

    def changes(self, thresholds: tuple[int, int]) -> int:
        return sum(len(self.words) >= needed for needed in thresholds)


class Guard:
    def __init__(self, held_out: Iterable[tuple[str, str, str]]) -> None:
        """`held_out` gives each text with its language and the name of its set."""
        self._by_key: dict[str, _Sentence] = {}
        for text, language, set_name in held_out:
            # Another alignment may join a held-out pair's sentences to different neighbours.
            parts = (_Sentence.of(part, set_name) for part in split_sentences(text, language))
            for sentence in (_Sentence.of(text, set_name), *(part for part in parts if part.is_distinctive)):
                if sentence.key:
                    self._by_key.setdefault(sentence.key, sentence)

        by_piece: dict[str, list[str]] = defaultdict(list)
        self._by_run: dict[str, list[str]] = {}
        for key, sentence in self._by_key.items():
            if len(sentence.words) >= 3 or sentence.is_distinctive:
                for piece in _pieces(sentence.words, sentence.changes(_WORDS_FOR_CHANGES) + 1):
                    by_piece[piece[:_LONGEST_PIECE]].append(key)
            for start in range(0, len(key) - _RUN + 1, _STRIDE):
                self._by_run.setdefault(key[start : start + _RUN], []).append(key)
        self._pieces = AhoCorasick(list(by_piece))
        self._by_piece = list(by_piece.values())

    @classmethod
    def of_tables(cls, tables: Mapping[str, Path]) -> Self:
        """Guard both sides and every reference of these pair tables, given by their sets' names."""
        return cls(
            (text, language, name)
            for name, path in tables.items()
            for language in table_languages(path)
            for versions in read_versions(path, language)
            for text in versions
        )

    def leak(self, *texts: str) -> Leak | None:
        """What the first of these texts that gives a held-out sentence away has to do with it."""
        for text in texts:
            for kind, sentence in self._matches(text):
                return Leak(kind, sentence.set_name, sentence.text)
        return None

    def _matches(self, text: str) -> Iterator[tuple[str, _Sentence]]:
        key = _key(text)
        if key in self._by_key:
            yield "same", self._by_key[key]

        hits = self._pieces.find_matches_as_indexes(key, overlapping=True)
        for held_key in dict.fromkeys(held for piece, _, _ in hits for held in self._by_piece[piece]):
            if _shares_enough(held_key, key):
                held = self._by_key[held_key]
                if _is_changed(held, key):
                    yield "changed", held
                if _is_inside(held, key) or held_key in map(_key, _SENTENCE_END.split(text)):
                    yield "contains", held

        last = len(key) - _RUN - _STRIDE + 1
        runs = [key[at : at + _RUN] for start in (0, last // 2, last) for at in range(start, start + _STRIDE)]
        for held_key in dict.fromkeys(chain.from_iterable(filter(None, map(self._by_run.get, runs)))):
            if (
                len(held_key) > len(key)
                and _shares_enough(key, held_key)
                and _is_inside(_Sentence.of(text), held_key)
            ):
                yield "part", self._by_key[held_key]


def _key(text: str) -> str:
    return stretched(folded(text))


def _pieces(words: list[str], count: int) -> set[str]:
    """The key cut between words into `count` pieces of about equal length."""
    ends = list(accumulate(map(len, words)))
    cuts = [0]
    for piece in range(1, count):
        options = range(cuts[-1] + 1, len(words) - (count - piece) + 1)
        cuts.append(min(options, key=lambda cut: abs(ends[cut - 1] - ends[-1] * piece / count)))
    return {"".join(words[start:end]) for start, end in pairwise([*cuts, len(words)])}


def _shares_enough(key: str, other: str) -> bool:
    return bool(LCSseq.similarity(key, other, score_cutoff=int(_KEPT_LETTERS * len(key))))


def _is_changed(sentence: _Sentence, key: str) -> bool:
    changes = sentence.changes(_WORDS_FOR_CHANGES)
    if not changes or abs(len(key) - len(sentence.key)) > changes * _LONGEST_WORD:
        return False
    return _shares_enough(key, sentence.key) and bool(_ends(sentence.words, key, 1, changes) >> len(key))


def _is_inside(sentence: _Sentence, key: str) -> bool:
    anywhere = (2 << len(key)) - 1
    changes = sentence.changes(_WORDS_FOR_CHANGES_INSIDE)
    return sentence.is_distinctive and bool(_ends(sentence.words, key, anywhere, changes))


def _ends(words: list[str], key: str, starts: int, changes: int) -> int:
    """Where in `key` these words can end, with up to `changes` of them replaced, dropped or added.

    Positions are the bits of an integer. `key` has no spaces, so a new word is any short run of letters.
    """
    missing = 0
    for word in words:  # Most candidates fail this cheap test.
        missing += word not in key
        if missing > changes:
            return 0

    def past_any_word(positions: int) -> int:
        for shift in (1, 2, 4, 8, _LONGEST_WORD - 15):
            positions |= positions << shift
        return positions & ((2 << len(key)) - 1)

    reached = [starts]  # Indexed by the number of changes spent.
    for _ in range(changes):
        reached.append(past_any_word(reached[-1]))
    for word in words:
        found, at = 0, key.find(word)
        while at >= 0:
            found, at = found | 1 << at, key.find(word, at + 1)
        before, reached = reached, [(positions & found) << len(word) for positions in reached]
        for spent in range(1, changes + 1):
            reached[spent] |= past_any_word(before[spent - 1] | reached[spent - 1])
        if not reached[-1]:
            break
    return reached[-1]
