"""Cut text into words and marks, and join them again with the spaces where they were."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from parlata.lexicon.parts import romanised
from parlata.text.keys import folded
from parlata.text.words import UNSPACED, split_tokens

GLUE = "\x1f"  # On the side of a token where no space parts it from its neighbour. Tidy text has none.
_WORD = r"[\p{L}\p{M}][\p{L}\p{M}\u00ad\u200c\u200d]*"
# An elided word keeps its apostrophe.
_TOKEN = regex.compile(rf"({_WORD}'(?=[\p{{L}}\d]))|({_WORD})|\d+|\S")
_NO_SPACE = regex.compile(rf"{GLUE} {GLUE}?| ?{GLUE}|(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_IS_WORD = regex.compile(_WORD)
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # Corpora mix the shapes, which would split every count.
_FIXED = regex.compile(rf"\d+|{GLUE}?[^\p{{L}}\p{{M}}\d\u00ad\u200c\u200d {GLUE},'-]{GLUE}?")
_DOUBLED = regex.compile(r"(.)\1+")


def tokenise(text: str) -> list[str]:
    """Words never carry glue, so that each is the same token wherever it stands."""
    tokens = []
    for chunk in split_tokens(text.translate(_STRAIGHT)):
        if chunk.isalpha():
            tokens.append(chunk)
            continue
        found = list(_TOKEN.finditer(chunk))
        for before, one, after in zip([None, *found], found, [*found[1:], None], strict=False):
            if one[2]:
                tokens.append(one[0])
            elif one[1]:
                tokens.append(one[0] + GLUE)
            elif one[0].isdecimal():
                left, right = bool(before and before[2]), bool(after and (after[1] or after[2]))
                tokens.append(GLUE * left + one[0] + GLUE * right)
            else:
                is_inside = bool(after and after[0][0].isalnum())
                tokens.append(GLUE * bool(before) + one[0] + GLUE * is_inside)
    return tokens


def detokenise(tokens: Sequence[str]) -> str:
    return _NO_SPACE.sub("", " ".join(tokens))


def words_in(phrase: str) -> list[str]:
    """`str.split` would part tokens at their glue too."""
    return phrase.split(" ") if phrase else []


def is_word(token: str) -> bool:
    """Not a number, a mark or an elided word."""
    return token.isalpha() or bool(_IS_WORD.fullmatch(token))


def capitalised(text: str) -> str:
    return text[:1].title() + text[1:]


def first_word(tokens: Sequence[str]) -> int | None:
    """Its place, unless a number comes before it."""
    place = next((place for place, token in enumerate(tokens) if token.strip(GLUE)[0].isalnum()), None)
    return place if place is not None and tokens[place][0].isalpha() else None


@lru_cache(maxsize=1 << 17)
def skeleton(word: str) -> str:
    """In Latin letters, none of them doubled: what is left when spellings disagree."""
    return _DOUBLED.sub(r"\1", romanised(word))


def unaccented(word: str) -> str:
    """An accent on the last letter is kept: it often marks another form."""
    return folded(word[:-1]) + word[-1:]


def is_vowel(letter: str) -> bool:
    return romanised(letter).endswith(tuple("aeiou"))


@lru_cache(maxsize=1 << 17)
def ending(word: str) -> str:
    """From its last vowel but one, if that is near the end; otherwise its last two letters."""
    vowels = [size for size in range(1, min(len(word), 6)) if is_vowel(word[-size])]
    return word[-(vowels[1] if len(vowels) > 1 else 2) :]


def fixed_parts(phrase: str) -> list[str]:
    """Its numbers and marks, but for commas, hyphens and apostrophes, which languages use differently."""
    return _FIXED.findall(phrase)
