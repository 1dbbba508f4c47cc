"""Take out the apostrophes that mean bold and italics, and keep those that belong to words."""

import re

from parlata.text.keys import folded

_RUN = re.compile(r"('{2,})")
_ELIDED_WORD = re.compile(r"(?<!\w)[^\W\d]{1,6}$")


def strip_quote_marks(line: str) -> str:
    """Follows MediaWiki, but also sees the elision in `l'''aqua'' e l'''aria''`, where it does not."""
    if "''" not in line:
        return line
    parts = _RUN.split(line)
    runs = [len(run) for run in parts[1::2]]
    bold_marks_left = sum(length != 2 for length in runs)
    bold = italic = False
    for index, length in enumerate(runs):
        before, after = parts[2 * index], parts[2 * index + 2]
        following = runs[index + 1] if index + 1 < len(runs) else 0
        in_word = before[-1:].isalpha() and after[:1].isalnum()
        marks = 3 if length == 4 else min(length, 5)
        if length == 3 and not bold:
            opens_italic = not italic and following == 2 and (in_word or bold_marks_left % 2)
            closes_italic = italic and before[-1:].isalpha() and (following != 3 or not after[:1].isalnum())
            marks = 2 if opens_italic or closes_italic else 3
        bold_marks_left -= length != 2
        apostrophes = length - marks
        opening = not (bold if marks == 3 else italic)
        if not apostrophes and opening and in_word and _lacks_apostrophe(parts, 2 * index):
            apostrophes = 1
        bold ^= marks != 2
        italic ^= marks != 3
        parts[2 * index + 1] = "'" * apostrophes
    return "".join(parts)


def _lacks_apostrophe(parts: list[str], at: int) -> bool:
    """In `l'''aqua'''` the author counted one mark twice; in `e'''X'''tra` and `'''a'''''b''` not."""
    before, marked = parts[at], parts[at + 2]
    ends_in_word = at + 4 < len(parts) and parts[at + 4][:1].isalpha()
    short_word = _ELIDED_WORD.search(before[-8:])
    return bool(short_word) and not ends_in_word and folded(marked[0]) in tuple("aeiouh18")
