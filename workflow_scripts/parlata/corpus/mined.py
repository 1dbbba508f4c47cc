"""Scores for faults that are typical of mined pairs: the same frame around different facts."""

import unicodedata

import regex
from rapidfuzz.distance import Indel

from parlata.tables import Pair
from parlata.text.keys import folded, folded_words

# Digits, with groups of three and decimals joined to them.
_NUMBER = regex.compile(r"\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*")
# A capital after a word of the same clause. Some scripts have none, and so give no evidence.
_NAME = regex.compile(
    r"(?<=[\p{L}\p{M}\p{N},] ?['’ ]\(?)\p{Lu}[\p{Ll}\p{M}]{2,}[\p{L}\p{M}]*|^\p{Lu}[\p{Ll}\p{M}]{2,}(?= \p{Lu})"
)
_SPELLED_OUT_UP_TO = 100
_SAME_NAME = 0.55  # Of their letters, which Turin and Torino or Girmania and Germany share.


def number_conflict(pair: Pair) -> float:
    """1 if each side has a number that the other lacks; else the share of large numbers left out.

    Small numbers are often spelled out, or written in Roman numerals, on one side only.
    """
    ours, theirs = map(_numbers, pair.texts)
    only_ours, only_theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    if only_ours and only_theirs:
        return 1
    left_out = sum(
        len(number) > 2 and int(number[:4]) > _SPELLED_OUT_UP_TO for number in only_ours | only_theirs
    )
    return left_out / max(len(ours), len(theirs), 1)


def _numbers(text: str) -> dict[str, set[str]]:
    """Each number's digits, with its groups: `3,4` may be one number or two."""
    found: dict[str, set[str]] = {}
    for number in _NUMBER.findall(text):
        groups = [
            "".join(str(unicodedata.digit(d)) for d in group) for group in regex.findall(r"\d+", number)
        ]
        found["".join(groups).lstrip("0")] = {group.lstrip("0") for group in groups}
    return found


def _unmatched(ours: dict[str, set[str]], theirs: dict[str, set[str]]) -> set[str]:
    def has_match(number: str) -> bool:
        in_pieces = ours[number] <= theirs.keys()
        a_piece = any(number in groups and groups <= ours.keys() for groups in theirs.values())
        # A year or a decade is often cut to its last two digits.
        short_year = any({len(number), len(o)} == {2, 4} and number[-2:] == o[-2:] for o in theirs)
        return number in theirs or in_pieces or a_piece or short_year

    return {number for number in ours if not has_match(number)}


def name_conflict(pair: Pair) -> float:
    """The share of names that have no likeness on the other side, on the side that agrees better.

    Languages capitalise different words, so names on one side only are no conflict. Nor is a single
    name a side, which may well be translated: a country, a month, a people.
    """
    shares = []
    for text, other in (pair.texts, pair.texts[::-1]):
        names, words = {folded(name) for name in _NAME.findall(text)}, folded_words(other)
        if not set("".join(names)) & set("".join(words)):  # No names, or another script.
            return 0
        unmatched = sum(
            all(Indel.normalized_similarity(name, word) < _SAME_NAME for word in words) for name in names
        )
        shares.append(unmatched / (len(names) + 1))
    return min(shares)
