"""The parts of a line that no translation should change."""

from collections.abc import Iterator, Set
from typing import NamedTuple

import regex

from parlata.text.words import UNSPACED

_IN_ADDRESS = rf"[^\s<>\"«»“”{UNSPACED}\u3000-\u303f\uff00-\uffef\p{{Extended_Pictographic}}]"
_PATH = rf"(?:\({_IN_ADDRESS}{{0,100}}?\)|(?![()]){_IN_ADDRESS})+(?<![.,;:!?…'’\]*])"
_ENDINGS = "com|org|net|edu|gov|int|info|io|eu|uk|it|fr|de|pdf|docx?|xlsx?|txt|html?|png|jpe?g|zip|csv|json"
_NAME = rf"[[\w+-]--[{UNSPACED}]]++"
_START = rf"(?<![[\w.+-]--[{UNSPACED}]])"
# These stand in a sentence as a noun or a number would.
_THINGS = (
    rf"{_START}(?:(?i:[a-z]++://|www\.|mailto:|doi:(?=10)|urn:|[a-z]:\\)|10\.[0-9]{{4,}}/){_PATH}",
    rf"{_START}{_NAME}(?:\.{_NAME}(?:'{_NAME})?){{0,9}}+@{_NAME}(?:\.{_NAME})+",
    rf"{_START}(?:{_NAME}\.)+(?:(?:{_ENDINGS})\b(?:/{_PATH})?|[a-z]{{2,}}/{_PATH})",
    # Any other ending, after a name too long to be an abbreviation, as in "p.es.".
    rf"{_START}[a-z0-9-]{{4,}}+(?:\.[a-z]{{2,}}+)++(?!\w)",
    rf"{_START}(?:[@#$]\p{{L}}{_NAME}|~?(?:/{_NAME}(?:\.{_NAME})*){{2,}})",
    r"`[^`]{1,200}`|[$%#]?\{(?!\\)(?:[^{}]|\{[^{}]{0,80}+\}){0,80}+\}|&#?\w{2,10};",
    r"\[\[[^\[\]]{1,80}\]\]|(?<!\w)__\w+__|%[A-Z_]{2,}%|(?<!\S)(?::[a-z_]{2,}:?|--[a-z][a-z-]+)(?!\w)",
    # Names in programs and formulas: getName(), R&D, 5*3=15.
    rf"{_START}(?:[a-z]{{2,}}+(?:[A-Z][a-z]++)++\(\)|[A-Za-z0-9]++(?:(?:[=*^]|&(?!#?\w+;))[A-Za-z0-9]++)++)(?!\w)",
    r"%(?:\(\w+\)|\d+\$)?[-+#]?\d*(?:\.\d+)?l{0,2}(?:[sdifux](?![a-z])|@)(?:%%)?|[%$][0-9]\b(?![.,][0-9])",
    # Codes have a digit and a capital, a letter before a digit, or an underscore: not so "19th".
    rf"{_START}(?=[0-9]+(?:-?[A-Z]|[a-z]+[0-9])|[A-Za-z]+(?:[0-9]|_[A-Za-z])|[A-Z]+-[0-9])"
    r"[A-Za-z0-9]++(?:[-_/.][A-Z0-9][A-Za-z0-9]*+|_[a-z0-9]++)*+(?![\p{Latin}\p{M}])",
    r"(?:[\p{Sc}§] ?|(?<!\S)[-+−])?[0-9]++(?:[.,:/–-][0-9]++| [0-9]{3,}+)*+"
    r"(?: ?[%‰\p{Sc}](?![\w({@]|[.+#-]\d)%?)?",
    r"\d+",
)
# These are no part of its grammar.
_MARKUP = (
    r"(?<!<)</?(?:[A-Za-z][\w:.-]*(?: [^<>=]{1,40}=[^<>]{0,300}|(?: [a-z-]++){1,3})?|\d+) ?/?>",
    r"<!--.{0,300}?-->|\{\\[^{}]{0,80}\}|\\[nt]|\*\*+|^(?:#+|[>*•]) ",
    r"(?<!\S)[\p{Sm}\p{So}&*^_/\\·]++(?!\S)(?<![<>])",
    r"(?<!\S)(?:[:;]-?[()DP]|<3)(?![^\s.,!?])",
    r"(?:(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[#*0-9]\ufe0f?\u20e3)\X)+",
)
_FIXED = regex.compile(rf"(?V1)(?P<markup>{'|'.join(_MARKUP)})|{'|'.join(_THINGS)}")
_WORD_OR_SIGN = regex.compile(
    rf"(?V1)(?P<word>[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|(?=\p{{L}})\X)|[^\s\p{{Cf}}]"
)


class Span(NamedTuple):
    start: int
    end: int
    is_markup: bool


def verbatim_spans(line: str, lacking: Set[str] = frozenset()) -> Iterator[Span]:
    """Addresses, numbers, codes, placeholders, tags and emoji, and words and signs with `lacking` characters.

    They come in order. Those of one kind that touch are one span.
    """
    last = None
    for span in _spans(line, lacking):
        if last and last.end == span.start and last.is_markup == span.is_markup:
            span = span._replace(start=last.start)
        elif last:
            yield last
        last = span
    if last:
        yield last


def _spans(line: str, lacking: Set[str]) -> Iterator[Span]:
    done = 0
    for found in _FIXED.finditer(line):
        yield from _unreadable(line, done, found.start(), lacking)
        done = found.end()
        yield Span(found.start(), done - found[0].endswith(" "), bool(found["markup"]))
    yield from _unreadable(line, done, len(line), lacking)


def _unreadable(line: str, start: int, end: int, lacking: Set[str]) -> Iterator[Span]:
    if not lacking.isdisjoint(line[start:end]):
        for found in _WORD_OR_SIGN.finditer(line, start, end):
            if not lacking.isdisjoint(found[0]):
                yield Span(found.start(), found.end(), not found["word"])
