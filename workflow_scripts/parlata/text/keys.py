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
# Marks that writers may leave out: accents, vowel points, the nukta, and Arabic's stretching stroke.
# Vowel signs of Indic scripts and the voicing marks of kana are not optional.
_DROPPED = regex.compile(
    r"(?V1)[[\p{Script=Inherited}\p{Cf}\p{ccc=Nukta}\u0640[\p{M}&&[\p{Hebrew}\p{Arabic}\p{Syriac}]]]"
    r"--[\u3099\u309a\u1037]]"
)
_SEPARATOR = regex.compile(r"[^\p{L}\p{M}\p{N}]")
# A name takes in its hyphenated parts and its particles: Aix-les-Bains, Cava de' Tirreni.
_NAME = r"\p{Lu}[\w-]*(?:(?:['’ ]+\p{Ll}{2,5}){0,2}['’ ]+(?:\p{Ll}['’])?\p{Lu}[\w-]*)*"
_NAMES_AND_NUMBERS = regex.compile(rf"(?:(?:(?<!\w){_NAME}|\d+)\W*)+")


def _fold(code: int) -> str:
    if chr(code).isdecimal():
        return str(int(chr(code)))
    # Greek's iota subscript is an accent, which case folding would make a letter.
    letters = unicodedata.normalize("NFKD", chr(code)).replace("\u0345", "")
    letters = unicodedata.normalize("NFKD", letters.casefold())
    letters = "".join(_PLAIN.get(letter, letter) for letter in _DROPPED.sub("", letters))
    return _SEPARATOR.sub(" ", letters)


# Tables for `str.translate`.
_FOLDS = Memo(_fold)
_KEPT: Memo[int, str] = Memo(lambda code: _SEPARATOR.sub("", chr(code)))


def folded_words(text: str) -> list[str]:
    """Words and numbers, without case or accents."""
    return (" ".join(split_tokens(text)) if has_unspaced(text) else text).translate(_FOLDS).split()


@lru_cache(maxsize=8)  # The guard and deduplication ask for the same text in turn.
def folded(text: str) -> str:
    """The text without case, accents, apostrophes, spacing or punctuation."""
    return text.translate(_FOLDS).replace(" ", "")


def without_punctuation(text: str) -> str:
    """The letters, marks and digits, in lower case."""
    return text.lower().translate(_KEPT)


def template(text: str) -> str:
    """The sentence with each run of names and numbers masked: a bot's sentences share it.

    One that has next to nothing else is its own template.
    """
    words = folded_words(_NAMES_AND_NUMBERS.sub(" 0 ", text))
    return " ".join(words) if len(words) - words.count("0") > 1 else folded(text)
