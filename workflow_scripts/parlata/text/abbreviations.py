"""Whether a full stop belongs to the word before it, as in an abbreviation, an initial or an ordinal.

A pack's `abbreviations.txt` has one entry a line, with or without its last full stop. A plain entry never
ends a sentence. One followed by `#` is an abbreviation only before a number, as `no` is. The entry `1`
says that the language writes ordinals with a full stop.
"""

from functools import cache

import regex

from parlata.text.pack_lists import pack_entries

# Many languages have borrowed these, so they stand in where there is no list.
_BORROWED = ("1 dott dr Mr Mrs Ms prof Rev Sra St vs проф डॉ प्रो ডা", "art no nr #")
_ORDINALS = "1"
_LISTED = regex.compile(r"[^\s,;]+")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}.°]*$")
_NEXT_WORD = regex.compile(r"[\p{L}\p{M}]++(?!\.)")
_SHORT_AND_DOTTED = regex.compile(r"(?:\p{L}\p{M}*){1,3}\.")
_INITIALS = regex.compile(
    r"(?V1)(?:(?:\p{L}\p{M}*){1,2}\.)+(?:\p{L}\p{M}*|\p{Lo}\p{M}*\p{Lo}\p{M}*)"
    r"|[[\p{Lu}\p{Arabic}\p{Hebrew}\p{Ethiopic}]--[\p{Cherokee}\p{N}و]]"
)
_CONSONANTS = "b-df-hj-np-tvxzбвгджзклмнпстфхцчшβγδζθκλμνξπρστφχბ-დვ-თკ-ნპ-ტფ-ჰ"
_VOWELLESS = regex.compile(rf"(?i:[{_CONSONANTS}])[{_CONSONANTS}]{{0,3}}")
_SYLLABLE = regex.compile(r"\p{Lo}\p{M}*(?:\p{Lo}\p{M}+)?")
_AFTER_NUMBER = regex.compile(r"(?r)\d ?$")
_ORDINAL = regex.compile(r"(?r)(?:^|[ (]|\.[–/-])(?:\d{1,3}|[IVX]+|\d{4}(?=\. \d\d?\.))")
_JOINS_AN_ENDING = ("'", "’", "-", '"', "״")
_NEARBY = 2000  # Characters.


@cache
def _listed(code: str) -> tuple[set[str], set[str]]:
    """Those that always hold, and those that hold before a number."""
    entries = [entry.partition("#") for entry in pack_entries(code, "abbreviations.txt") or _BORROWED]
    words = [(word.removesuffix("."), mark) for line, mark, _ in entries for word in _LISTED.findall(line)]
    return {word for word, mark in words if not mark}, {word for word, mark in words if mark}


def stop_ends_sentence(text: str, start: int, stop: int, following: int, code: str) -> bool:
    """The sentence began at `start`, its full stop is at `stop`, and the next word at `following`."""
    word = _LAST_WORD.search(text, start, stop)[0].lstrip(".")
    always, before_number = _listed(code)
    in_capitals = word.isupper() and text[following : following + 2].isupper()
    forms = {word, word.lower() if in_capitals else word[:1].lower() + word[1:]} - {_ORDINALS}
    is_short = word.islower() and len(word) < 3
    if forms & always or (text[following].isdigit() and (forms & before_number or is_short)):
        return False

    before = text[max(start, stop - len(word) - 2) : stop - len(word)]
    dotted = _SHORT_AND_DOTTED.match(text, following)
    if _SYLLABLE.fullmatch(word) and (before in ("", ". ") or (dotted and dotted[0][:-1] not in always)):
        return False  # A title or an initial, where a letter is a syllable.
    is_unit = _AFTER_NUMBER.match(before) and word.islower() and word.isalpha()
    is_ordinal = _ORDINALS in always and _is_ordinal(text, stop, following)
    if is_ordinal or _looks_abbreviated(word, before):
        return bool(is_unit and text[following].isupper() and not dotted) or is_common_word(text, following)
    return True


def _looks_abbreviated(word: str, before: str) -> bool:
    if before.endswith(_JOINS_AN_ENDING) and word == word.lower():
        return False
    return bool(_INITIALS.fullmatch(word) or (_VOWELLESS.fullmatch(word) and not word.isupper()))


def _is_ordinal(text: str, stop: int, following: int) -> bool:
    return (
        following == stop + 2
        and (text[following].isdigit() or text[following].lower() != text[following].upper())
        and bool(_ORDINAL.match(text, 0, stop))
    )


def is_common_word(text: str, position: int) -> bool:
    """Whether the capital at `position` is only there to open a sentence: it is in lower case nearby."""
    word = _NEXT_WORD.match(text, position)
    if not word or not word[0].istitle():
        return False
    return f" {word[0].lower()} " in text[max(0, position - _NEARBY) : position + _NEARBY]
