"""A word's parts and its Latin letters, in any script."""

import re
from functools import lru_cache

import regex
from anyascii import anyascii

PARTS = 3  # A word's parts are itself, its head and its tail.
# Which part of ours is counted with which of theirs. A head stands for the stem in a language that adds
# suffixes, and a tail in one that adds prefixes.
VIEWS = ((0, 0), (1, 1), (1, 2), (2, 1))
_PART_LETTERS = 4
_NO_LETTER = re.compile("[^a-z0-9]")
_HAN = regex.compile(r"\p{Han}")


@lru_cache(maxsize=1 << 18)
def romanised(word: str) -> str:
    """Lower-case Latin letters and digits; empty for punctuation."""
    return _NO_LETTER.sub("", anyascii(word).lower())


@lru_cache(maxsize=1 << 18)
def parts(word: str) -> tuple[str, str, str]:
    letters = romanised(word)
    if not letters.isalpha():
        return letters or word, f"{letters or word}-", f"-{letters or word}"
    if _HAN.match(word):
        return word, f"{word[0]}-", f"-{word[-1]}"
    # Parts are cut from the Latin letters, so that they are as long in a syllabary as in an alphabet.
    return word, f"{letters[:_PART_LETTERS]}-", f"-{letters[-_PART_LETTERS:]}"
