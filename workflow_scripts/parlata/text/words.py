"""Words in any script. Where a script writes no spaces, ICU's dictionaries find them."""

import re

import regex
from icu4py.breakers import WordBreaker

# Chinese, Japanese, Yi, Tibetan, and the scripts of South-East Asia (Unicode's line-break class SA).
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Yi}\p{Tibetan}\p{Line_Break=SA}"
# A zero-width space and the Ethiopic word space part words as a space does.
_DIVIDERS = "\u200b፡"
_FIRST_UNSPACED = re.compile("[\u0e00-\u1aff\u200b\u2e80-\U0010ffff]")  # A quick test for most other text.
_NEEDS_CUTS = regex.compile(rf"[{UNSPACED}{_DIVIDERS}]")
_WORD_START = regex.compile(r"[\p{L}\p{N}]")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*")


def has_unspaced(text: str) -> bool:
    """Whether some of the text's words may be parted by something other than spaces."""
    return bool(_FIRST_UNSPACED.search(text) and _NEEDS_CUTS.search(text))


def split_tokens(text: str) -> list[str]:
    """`text.split()` for any script: the words, each with the punctuation that clings to it."""
    if not has_unspaced(text):
        return text.split()
    return [token for chunk in text.split() for token in _cut(chunk)]


def split_words(text: str) -> list[str]:
    """The words and numbers as written, without punctuation. Apostrophes and hyphens part words."""
    return _WORD.findall(" ".join(split_tokens(text)) if has_unspaced(text) else text)


def _cut(chunk: str) -> list[str]:
    """Cut before each word that has a letter of an unspaced script, or a divider, next to the cut."""
    tokens, last = [""], ""
    for piece in WordBreaker(chunk, "und"):
        if _WORD_START.match(piece) and _WORD_START.search(tokens[-1]) and _NEEDS_CUTS.search(last + piece):
            tokens.append("")
        tokens[-1] += piece
        last = piece if _WORD_START.match(piece) else last + piece
    return tokens
