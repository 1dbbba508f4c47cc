"""What OCR, markup and tables of contents leave in a text."""

import re
from collections import Counter
from collections.abc import Sequence

import regex

_LEADER = re.compile(r"[.…•·](?: ?[.…•·])+")
_DEBRIS = regex.compile(
    r"[~¢•·|\\{}^_¬■□\ufffd]"
    # The raised dot is punctuation in Greek, Catalan and Chinese, and people type a bar for the danda.
    r"(?<![\p{L}\p{M}]·|\p{Han}•|[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}] ?\|\|?)"
)
_LETTER_SPACED = regex.compile(r"(?<!\S)\p{LC}(?: \p{LC}){4,}(?!\S)")
_SYMBOL = r"[\d~¢•|\\{}^_¬<>#$%*;!\ufffd]"
_MIXED = regex.compile(rf"\p{{L}}(?<!\p{{Han}}){_SYMBOL}+\p{{Ll}}|\p{{Ll}}\p{{Lu}}\p{{Ll}}?\p{{Lu}}")
_AS_LETTER = regex.compile(r"[\d~|^_#$*!](?=\p{Ll})(?<=\p{L}.)")
_HABIT, _FEWEST_TEXTS = 0.25, 10


def spelling_symbols(texts: Sequence[str]) -> set[str]:
    """Digits and symbols that are inside words of so many texts that they must be letters or tone marks."""
    counts = Counter(symbol for text in texts for symbol in set(_AS_LETTER.findall(text)))
    return {symbol for symbol, count in counts.items() if count >= max(_FEWEST_TEXTS, _HABIT * len(texts))}


def longest_leader(text: str) -> int:
    """In dots. Chinese and Japanese write their ellipsis twice over."""
    runs = (run.replace(" ", "") for run in _LEADER.findall(text))
    return max((3 if run == "……" else len(run.replace("…", "...")) for run in runs), default=0)


def debris(text: str, letters: set[str]) -> Counter[str]:
    return Counter(symbol for symbol in _DEBRIS.findall(text) if symbol not in letters)


def garbled_words(text: str, other: str, letters: set[str]) -> list[str]:
    """Those that are letter-spaced, or that mix letters with symbols and are not on the `other` side too."""
    as_letters = dict.fromkeys(map(ord, letters), "ʼ")
    words = text.split() if _MIXED.search(text) else ()
    mixed = [word for word in words if _MIXED.search(word.translate(as_letters)) and word not in other]
    return mixed + [letter for run in _LETTER_SPACED.findall(text) for letter in run.split()]
