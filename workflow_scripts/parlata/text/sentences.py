"""Split running text into sentences.

A pack's `abbreviations.txt` has one entry a line, with or without its last full stop. A plain entry never
ends a sentence. One followed by `#` is an abbreviation only before a number, as `no` is.
"""

from functools import cache

import regex

from parlata.text.pack_lists import pack_entries

_STOPS = ".!?…‼⁇⁈⁉؟۔।॥።։。！？"
_CLOSERS = "»«”“’\"')\\]›"
# A stop and all that clings to it: closing quotes (French ones after a space) and bracketed references.
_END = rf"(?P<stop>[{_STOPS}]+)(?:[{_CLOSERS}]| [»›](?!\w))*(?: ?\[\d[\d, –-]*\])*"
_CANDIDATE = regex.compile(rf"{_END} ")
_FINISHED = regex.compile(rf"(?r){_END}$")
# An apostrophe before the first letter is an elision as often as a quotation mark; either may open.
_OPENING = regex.compile(
    r"(?:[-–—―«»“”„‘’‚\"'‹(\[¿¡*•†] ?)*(?:(?P<letter>[\p{Lu}\p{Lt}\p{Lo}])|(?P<digit>\d))"
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}.°]*$")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}")
_ENUMERATOR = regex.compile(r"\W*(?:\d{1,3}(?:\.\d+)*|[IVX]+|\p{L})")
_FIRST_WORD = regex.compile(r"\p{L}+(?![.\p{L}])")
_TRAILING_ASIDE = regex.compile(r"\([^().!?]{1,40}\)")
_LISTED = regex.compile(r"[^\s,;]+")
_LONGEST_ASIDE = 120


@cache
def _abbreviations(language: str) -> tuple[set[str], set[str]]:
    """Those that always hold, and those that hold before a number."""
    entries = [entry.partition("#") for entry in pack_entries(language, "abbreviations.txt")]
    words = [(word.removesuffix("."), mark) for line, mark, _ in entries for word in _LISTED.findall(line)]
    return {word for word, mark in words if not mark}, {word for word, mark in words if mark}


def ends_sentence(text: str) -> bool:
    """Whether the text closes with a sentence's final punctuation."""
    return bool(_FINISHED.match(text))


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences of one tidy paragraph. Joined with spaces, they give the paragraph back."""
    sentences, start = [], 0
    for end in _CANDIDATE.finditer(text):
        if _is_boundary(text, start, end, language):
            sentences.append(text[start : end.end() - 1])
            start = end.end()
    return [*sentences, text[start:]] if text[start:] else sentences


def _is_boundary(text: str, start: int, end: regex.Match[str], language: str) -> bool:
    opening = _OPENING.match(text, end.end())
    if not opening or _inside_brackets(text, start, end.end()):
        return False
    if _TRAILING_ASIDE.fullmatch(text, end.end()):
        return False
    if end[0] != ". ":
        # A title that ends in "!" is often followed by its year in brackets.
        return not (opening["digit"] and opening[0].startswith("("))
    if _ENUMERATOR.fullmatch(text, start, end.start()):
        return False
    word = _LAST_WORD.search(text, start, end.start())[0].lstrip(".")
    always, before_number = _abbreviations(language)
    forms = {word, word[:1].lower() + word[1:]}
    if forms & always or (opening["digit"] and forms & before_number):
        return False
    if opening["digit"] and (word.islower() and len(word) < 3):
        return False
    if _DOTTED.fullmatch(word) or (len(word) == 1 and word.isupper()):
        return _opens_with_common_word(text, opening.end() - 1)
    return True


def _inside_brackets(text: str, start: int, position: int) -> bool:
    """Whether a short aside that began inside this sentence is still open."""
    opened = text.rfind("(", max(start + 1, position - _LONGEST_ASIDE), position)
    return opened >= 0 and text.find(")", opened, opened + _LONGEST_ASIDE) >= position


def _opens_with_common_word(text: str, position: int) -> bool:
    """After an initial comes a name. A word that is in lower case nearby is no name."""
    word = _FIRST_WORD.match(text, position)
    return bool(word) and f" {word[0].lower()} " in text[max(0, position - 2000) : position + 2000]
