"""From the order in which words stand on a line to the order in which they are read."""

from dataclasses import replace
from functools import cache

import regex

from parlata.sources.pdf.page import Line, Word

RIGHT_TO_LEFT = regex.compile(r"(?V1)[[\p{Bidi_Class=R}\p{Bidi_Class=AL}]&&\p{L}]")
# Over the letters that `direction` gives, in the order of the page.
_LEFT_RUN = regex.compile(r"D*L(?:[^R]*[LD])?|D(?:N?D)*")
_RIGHT_RUN = regex.compile(r"R(?:[^L]*R)?")
_MIRRORED = ("([{«‹", ")]}»›")
_OPEN, _CLOSE = str.maketrans(*_MIRRORED[::-1]), str.maketrans(*_MIRRORED)


@cache
def direction(character: str) -> str:
    """R or L for a letter, D for a digit, and N for what goes either way."""
    if RIGHT_TO_LEFT.match(character):
        return "R"
    return "L" if character.isalpha() else "D" if character.isdigit() else "N"


def in_reading_order(words: list[Word], column_is_right_to_left: bool) -> Line:
    """Words that run from left to right. A line with both directions is read in its column's."""
    kinds = {direction(word.text[0]) for word in words}
    right_to_left = column_is_right_to_left if ("R" in kinds) == ("L" in kinds) else "R" in kinds
    if "R" not in kinds and not right_to_left:
        return Line(words)
    items = [item for word in words for item in ([None, word] if word.spaced else [word])]
    if right_to_left:
        items = _reversed(items)
    else:
        for run in _RIGHT_RUN.finditer(_directions(items)):
            items[run.start() : run.end()] = _reversed(items[run.start() : run.end()])
    ordered = []
    for before, word, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if word:
            text = word.text
            # A font may name a mirrored bracket by its shape or by its meaning, so go by its place.
            follows_word, precedes_word = (x and direction(x.text[0]) != "N" for x in (before, after))
            if right_to_left and direction(text[0]) == "N" and not (follows_word and precedes_word):
                text = text.translate(_OPEN if precedes_word else _CLOSE if before else {})
            ordered.append(replace(word, text=text, spaced=before is None))
    return Line(ordered, right_to_left)


def _directions(items: list[Word | None]) -> str:
    return "".join(direction(item.text[0]) if item else " " for item in items)


def _reversed(items: list[Word | None]) -> list[Word | None]:
    """Numbers and left-to-right phrases keep their own order."""
    items = list(items)
    for run in _LEFT_RUN.finditer(_directions(items)):
        items[run.start() : run.end()] = items[run.start() : run.end()][::-1]
    return items[::-1]
