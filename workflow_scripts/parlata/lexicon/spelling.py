"""How likely two words are to be one name, loan or cognate, each spelled in its own language's way."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple, Self

import numpy as np
from numba import njit
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from parlata.lexicon.parts import romanised

Array = NDArray[Any]

SAME = 9.0  # The highest score, which equal numbers and marks have too.
_LONGEST = 12  # Letters that are compared.
_NONE = len(ascii_lowercase)  # Stands for no letter.
_VOWELS = "aeiouy"
_ALIKE = ("bpfv", "ckqg", "csz", "szx", "dt", "gj", "ijy", "uvw", "ow", "mn", "lr", "hk")
_DOUBLED = re.compile(r"(.)\1+")
# Log odds: of any two words; of each letter before the matched stretch, and after it (endings differ most).
_PRIOR, _BEFORE, _AFTER = -1.5, -1.2, -0.45
_IMAGINED_LETTERS = 600  # The weight of what was believed before, against the letters of new cognates.


class Spelling(NamedTuple):
    """`odds[a, b]` is the log odds of our letter a standing for their b. Either may be no letter."""

    odds: Array

    @classmethod
    def by_sound(cls) -> Self:
        """What holds between most spellings: like sounds stand for each other, and vowels come and go."""
        vowel = np.array([letter in _VOWELS for letter in ascii_lowercase])
        odds = np.full((_NONE + 1, _NONE + 1), -2.5, np.float32)
        odds[np.ix_(vowel, vowel)] = -0.2
        for letters in _ALIKE:
            odds[np.ix_(*[[ascii_lowercase.index(letter) for letter in letters]] * 2)] = 0.6
        odds[range(_NONE), range(_NONE)] = np.where(vowel, 1.4, 2.1)
        faint = [ascii_lowercase.index(letter) for letter in f"{_VOWELS}h"]
        odds[faint, _NONE] = odds[_NONE, faint] = -1.3
        return cls(odds)

    def scores(self, ours: Sequence[str], theirs: Sequence[str]) -> Array:
        """Log odds, up to SAME, for each of our words (rows) and each of theirs. Chance is below 0."""
        return _best_matches(letter_codes(ours), letter_codes(theirs), self.odds)

    def scores_of_codes(self, ours: Array, theirs: Array) -> Array:
        """The same for rows of `letter_codes`, which saves time where words come up again and again."""
        return _best_matches(ours, theirs, self.odds)

    def learn(self, cognates: Iterable[tuple[str, str]]) -> "Spelling":
        """With the habits that these pairs of words show, such as our `b` for their `v`."""
        counts = np.zeros_like(self.odds)
        for words in cognates:
            ours, theirs = ([ord(letter) - ord("a") for letter in _letters(word)] for word in words)
            for _, top, bottom, left, right in Levenshtein.opcodes(ours, theirs).as_list():
                for step in range(max(bottom - top, right - left)):
                    our_letter = ours[top + step] if top < bottom else _NONE
                    counts[our_letter, theirs[left + step] if left < right else _NONE] += 1
        seen = [counts.sum(axis=axis)[:_NONE] + 1 for axis in (1, 0)]
        chance = np.outer(*(letters / letters.sum() for letters in seen))
        odds, believed = self.odds.copy(), _IMAGINED_LETTERS * np.exp(self.odds)
        met = counts[:_NONE, :_NONE] / chance + believed[:_NONE, :_NONE]
        odds[:_NONE, :_NONE] = np.log(met / (seen[0].sum() + _IMAGINED_LETTERS)).clip(-4, 3)
        gaps, imagined = counts + believed / _NONE, _IMAGINED_LETTERS / _NONE
        odds[:_NONE, _NONE] = np.log(gaps[:_NONE, _NONE] / (seen[0] + imagined))
        odds[_NONE, :_NONE] = np.log(gaps[_NONE, :_NONE] / (seen[1] + imagined))
        return Spelling(odds)


def letter_codes(words: Sequence[str]) -> Array:
    """A row for each word: its length and its letters. A number or mark has length 0, and its own bytes."""
    return np.frombuffer(b"".join(map(_code, words)), np.uint8).reshape(len(words), _LONGEST + 1).copy()


@lru_cache(maxsize=1 << 18)
def _code(word: str) -> bytes:
    letters = _letters(word)
    body = bytes(ord(letter) - ord("a") for letter in letters) or (romanised(word) or word).encode()
    return bytes([len(letters)]) + body[:_LONGEST].ljust(_LONGEST, b"\0")


def _letters(word: str) -> str:
    letters = romanised(word)
    return _DOUBLED.sub(r"\1", letters)[:_LONGEST] if letters.isalpha() else ""


@njit(cache=True, fastmath=True)
def _best_matches(ours: Array, theirs: Array, odds: Array) -> Array:
    """Smith-Waterman, with a price for the letters left at either end. Inner loops run over their words."""
    # The longest come first, so that the loop for each place can stop at the first word that is too short.
    order = np.argsort(-theirs[:, 0].astype(np.int64), kind="mergesort")
    theirs, count = theirs[order], len(theirs)
    width = np.int64(theirs[0, 0]) if count else 0
    reach = np.array([(theirs[:, 0] > place).sum() for place in range(width)], np.int64)
    before, after, never = np.float32(_BEFORE), np.float32(_AFTER), np.float32(-99)
    swaps = np.empty((_NONE + 1, width, count), np.float32)
    rests = np.empty((width, count), np.float32)
    for place in range(width):
        for word in range(reach[place]):
            rests[place, word] = after * (np.float32(theirs[word, 0]) - np.float32(place + 1))
            for letter in range(_NONE + 1):
                swaps[letter, place, word] = odds[letter, theirs[word, place + 1]]

    scores, best = np.empty((len(ours), count), np.float32), np.empty(count, np.float32)
    above, here = np.empty((width + 1, count), np.float32), np.empty((width + 1, count), np.float32)
    for row in range(len(ours)):
        length = np.int64(ours[row, 0])
        for word in range(count):
            best[word] = never
        for place in range(width + 1):
            for word in range(count):
                above[place, word] = before * np.float32(place)
        for step in range(1, length + 1):
            letter = ours[row, step]
            dropped, rest = odds[letter, _NONE], after * np.float32(length - step)
            for word in range(count):
                here[0, word] = before * np.float32(step)
            for place in range(width):
                for word in range(reach[place]):
                    swapped = above[place, word] + swaps[letter, place, word]
                    gap = max(above[place + 1, word] + dropped, here[place, word] + swaps[_NONE, place, word])
                    here[place + 1, word] = max(swapped, gap)
                    best[word] = max(best[word], swapped + rest + rests[place, word])
            above, here = here, above
        for word in range(count):
            best[word] = min(best[word] + np.float32(_PRIOR), np.float32(SAME))
            if length == 0:
                same = True
                for place in range(_LONGEST + 1):
                    same &= ours[row, place] == theirs[word, place]
                best[word] = SAME if same else never
            scores[row, order[word]] = best[word]
    return scores
