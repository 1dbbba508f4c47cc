"""The one form that all text takes on its way in."""

import re
import unicodedata

import regex

# Control characters that are not white space, word joiners and byte-order marks.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u2060\ufeff]")
# These scripts part their words with a zero-width space. Anywhere else it is litter.
_PARTED = r"[\p{Line_Break=SA}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Javanese}\p{Balinese}]"
_STRAY_ZERO_WIDTH = regex.compile(rf"(?<!{_PARTED}|\u200b)\u200b++(?!{_PARTED})|\u200b++(?=\p{{M}})")
# Mongolian ties a suffix to its word with a narrow space, which shapes the letter after it.
_SPACES = regex.compile(r"(?:(?!(?<=\p{Mongolian})\u202f\p{Mongolian})[\s\x1c-\x1f])+")


def tidy(text: str) -> str:
    """The text as printed, in NFC, on one line and with single spaces."""
    if text.isprintable() and "  " not in text:  # Most text, and three times as quick.
        return unicodedata.normalize("NFC", text).strip(" ")
    text = _INVISIBLE.sub("", text)
    if "\u200b" in text:
        text = _STRAY_ZERO_WIDTH.sub("", text)
    text = unicodedata.normalize("NFC", text)
    return _SPACES.sub(" ", text).strip(" ") if "\u202f" in text else " ".join(text.split())


def without_invisible_spaces(text: str) -> str:
    """A tidy text less the spaces that only some scripts need, and that typists cannot see."""
    return text.replace("\u200b", "").replace("\u202f", " ")
