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
    r"|[[\p{Lu}\p{Lo}]--[\p{Cherokee}\p{Hangul}\p{Han}]]"
)
_CONSONANTS = "b-df-hj-np-tv-xzбвгджзклмнпстфхцчшβγδζθκλμνξπρστφχბ-დვ-თკ-ნპ-ტფ-ჰ"
_VOWELLESS = regex.compile(rf"(?i:[{_CONSONANTS}])[{_CONSONANTS}]{{0,3}}")
_SYLLABLE = regex.compile(r"\p{Lo}\p{M}*(?:\p{Lo}\p{M}+)?")
_AFTER_NUMBER = regex.compile(r"(?r)\d ?$")
_ORDINAL = regex.compile(r"(?r)(?:^|[ (]|\.[–/-])(?:\d{1,3}|[IVX]+|\d{4}(?=\. \d\d?\.))")
_NEARBY = 2000  # Characters.


@cache
def _listed(code: str) -> tuple[set[str], set[str]]:
    """Those that always hold, and those that hold before a number."""
    entries = [entry.partition("#") for entry in pack_entries(code, "abbreviations.txt") or _BORROWED]
    words = [(word.removesuffix("."), mark) for line, mark, _ in entries for word in _LISTED.findall(line)]
    return {word for word, mark in words if not mark}, {word for word, mark in words if mark}


def stop_ends_sentence(text: str, start: int, stop: int, following: int, code: str) -> bool:
    """The sentence began at `start`, its full stop is at `stop`, and the next word at `following`."""
    last = _LAST_WORD.search(text, start, stop)
    word, before_digit = last[0].lstrip("."), text[following].isdigit()
    always, before_number = _listed(code)
    forms = {word, word[:1].lower() + word[1:], word.lower() if text.isupper() else word}
    if forms & always and word != _ORDINALS:
        return False
    if before_digit and (forms & before_number or (word.islower() and len(word) < 3)):
        return False
    dotted = _SHORT_AND_DOTTED.match(text, following)
    among_initials = text.endswith(". ", start, last.start()) or (dotted and dotted[0][:-1] not in always)
    if _SYLLABLE.fullmatch(word) and (last.start() == start or among_initials):
        return False  # A title or an initial, where a letter is a syllable.
    is_clitic = text.endswith(("'", "’", "-"), start, last.start())
    if _VOWELLESS.fullmatch(word) and not word.isupper() and not is_clitic:
        is_unit = word.islower() and _AFTER_NUMBER.match(text, start, last.start())
        if is_unit and text[following].isupper() and not dotted:
            return True
        return is_common_word(text, following)
    if _INITIALS.fullmatch(word) or (_ORDINALS in always and _is_ordinal(text, stop, following)):
        return is_common_word(text, following)
    return True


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
