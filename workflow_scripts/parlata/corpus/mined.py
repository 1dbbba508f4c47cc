"""Scores for faults that are typical of mined pairs: the same frame around different facts."""

import unicodedata

import regex
from rapidfuzz.distance import Indel

from parlata.io.tables import Pair
from parlata.text.keys import LETTERS, folded

# Each number's digits, and its groups: `3,4` may be one number or two.
Numbers = dict[str, set[str]]

_NUMBER = regex.compile(r"\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*")
_ROMAN = regex.compile(r"\b[IVX]{1,6}(?=\p{Ll}{0,2}\b)")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10}
# A capital inside a clause, or one that begins a sentence with another after it.
_NAME = regex.compile(r"(?<=[\w,] ?['’ ]\(?)\p{Lu}\p{Ll}{2,}\p{L}*|^\p{Lu}\p{Ll}{2,}(?= \p{Lu})")
# Shares of letters in common. Turin and Torino reach the first; a word in lower case must be closer.
_SAME_NAME, _SAME_WORD, _SAME_FRAME = 0.6, 0.7, 0.7


def number_conflict(pair: Pair) -> float:
    """1 if each side has a number that the other lacks; 0.75 if one side has, unless it is small.

    Small numbers and round ones are often spelled out on one side only.
    """
    ours, theirs = map(_numbers, pair.texts)
    only_ours = _unmatched(ours, theirs) - _roman_numbers(pair.partner_text)
    only_theirs = _unmatched(theirs, ours) - _roman_numbers(pair.text)
    if only_ours and only_theirs:
        return 1
    return 0.75 if any(len(number.rstrip("0")) > 2 for number in only_ours | only_theirs) else 0


def _numbers(text: str) -> Numbers:
    found: Numbers = {}
    for number in _NUMBER.findall(text):
        groups = ["".join(str(unicodedata.digit(d)) for d in run) for run in regex.findall(r"\d+", number)]
        found["".join(groups).lstrip("0")] = {group.lstrip("0") for group in groups}
    return {number: groups - {""} for number, groups in found.items() if number}


def _roman_numbers(text: str) -> set[str]:
    numerals = ([_ROMAN_DIGITS[letter] for letter in numeral] for numeral in _ROMAN.findall(text))
    return {
        str(sum(-d if d < following else d for d, following in zip(digits, [*digits[1:], 0], strict=True)))
        for digits in numerals
    }


def _unmatched(ours: Numbers, theirs: Numbers) -> set[str]:
    def has_match(number: str) -> bool:
        in_pieces = ours[number] <= theirs.keys()
        a_piece = any(number in groups and groups <= ours.keys() for groups in theirs.values())
        return number in theirs or in_pieces or a_piece or any(_same_date(number, other) for other in theirs)

    return {number for number in ours if not has_match(number)}


def _same_date(*numbers: str) -> bool:
    """The '60s are the 1960s, and 9 at night is 21."""
    short, long = sorted(numbers, key=lambda number: (len(number), number))
    if len(long) == 4:
        return len(short) == 2 and long[:2] in ("18", "19", "20") and long.endswith(short)
    return len(long) == 2 and int(long) == int(short) + 12 <= 24


def name_conflict(pair: Pair) -> float:
    """The share of names that have no likeness on the other side, for the side that agrees better.

    Languages capitalise different words, so names on one side only are no conflict. A lone name may be
    translated, like a country or a month; but if all else is spelled alike, it is taken as swapped: 1.
    """
    shares = []
    for text, other in (pair.texts, pair.texts[::-1]):
        names, words = {folded(name) for name in _NAME.findall(text)}, LETTERS.findall(other)
        if not set("".join(names)) & set(folded(other)):  # No names, or another script.
            return 0
        unmatched = sum(not any(_is_same_name(name, word) for word in words) for name in names)
        shares.append(unmatched / (len(names) + 1))
    same_frame = Indel.normalized_similarity(*map(folded, pair.texts)) >= _SAME_FRAME
    return 1 if min(shares) and same_frame else min(shares)


def _is_same_name(name: str, word: str) -> bool:
    return Indel.normalized_similarity(name, folded(word)) >= (_SAME_WORD if word.islower() else _SAME_NAME)
