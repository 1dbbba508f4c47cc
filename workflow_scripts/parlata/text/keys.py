"""Keys under which differently typed versions of a sentence are equal."""

import unicodedata
from functools import lru_cache

import regex

from parlata.text.memo import Memo
from parlata.text.words import has_unspaced, split_tokens

LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Letters that Unicode does not decompose, and letters that people type for an apostrophe.
_PLAIN = {
    "œ": "oe",
    "æ": "ae",
    "ø": "o",
    "đ": "d",
    "ɖ": "d",
    "ł": "l",
    "ı": "i",
    "ʼ": " ",
    "ʻ": " ",
    "ʹ": " ",
}
# Vowel signs of Indic scripts are marks too, but unlike these they are not optional.
_DROPPED = regex.compile(r"[\p{Script=Inherited}\p{Cf}]")
_SEPARATOR = regex.compile(r"[^\p{L}\p{M}\p{N}]")
# A name takes in its hyphenated parts and its particles: Aix-les-Bains, Cava de' Tirreni.
_NAME = r"\p{Lu}[\w-]*(?:(?:['’ ]+\p{Ll}{2,5}){0,2}['’ ]+(?:\p{Ll}['’])?\p{Lu}[\w-]*)*"
_NAMES_AND_NUMBERS = regex.compile(rf"(?:(?:(?<!\w){_NAME}|\d+)\W*)+")


def _fold(code: int) -> str:
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
    letters = "".join(_PLAIN.get(letter, letter) for letter in _DROPPED.sub("", letters))
    return _SEPARATOR.sub(" ", letters)


_FOLDS = Memo(_fold)  # A table for `str.translate`.


def folded_words(text: str) -> list[str]:
    """Words and numbers, without case or accents."""
    return (" ".join(split_tokens(text)) if has_unspaced(text) else text).translate(_FOLDS).split()


@lru_cache(maxsize=8)  # The guard and deduplication ask for the same text in turn.
def folded(text: str) -> str:
    """The text without case, accents, apostrophes, spacing or punctuation."""
    return text.translate(_FOLDS).replace(" ", "")


def template(text: str) -> str:
    """The sentence with each run of names and numbers masked: a bot's sentences share it.

    One that has next to nothing else is its own template.
    """
    words = folded_words(_NAMES_AND_NUMBERS.sub(" 0 ", text))
    return " ".join(words) if len(words) - words.count("0") > 1 else folded(text)
