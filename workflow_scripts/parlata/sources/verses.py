"""Give two editions the same bridges: where one has verses 1-2 as one, the other's 1 and 2 are joined."""

import re
from itertools import groupby

from parlata.sources.bitext import Sentence

_VERSES = re.compile(r"(\d+):(\d+)[a-z]?(?:\W+(\d+)[a-z]?)?")


def _span(sentence: Sentence) -> tuple[str, int, int] | None:
    """Its book and chapter, and its first and last verse."""
    found = _VERSES.fullmatch(sentence.number)
    return (f"{sentence.first} {found[1]}", int(found[2]), int(found[3] or found[2])) if found else None


def with_common_bridges(*sides: list[Sentence]) -> list[list[Sentence]]:
    bridges = {span for side in sides for sentence in side if (span := _span(sentence))}
    joined = {(chapter, v) for chapter, first, last in bridges for v in range(first + 1, min(last, 200) + 1)}

    def opening(sentence: Sentence) -> tuple[str, int] | int:
        if not (span := _span(sentence)):
            return id(sentence)
        chapter, verse, _ = span
        while (chapter, verse) in joined:
            verse -= 1
        return chapter, verse

    return [[_merged(list(verses)) for _, verses in groupby(side, opening)] for side in sides]


def _merged(verses: list[Sentence]) -> Sentence:
    first, last = _span(verses[0]), _span(verses[-1])
    if len(verses) == 1 or not (first and last):
        return verses[0]
    number = f"{first[0].rpartition(' ')[2]}:{first[1]}" + (f"-{last[2]}" if last[2] > first[1] else "")
    text, flaw = " ".join(verse.text for verse in verses), max(verse.flaw for verse in verses)
    return verses[0]._replace(text=text, number=number, flaw=flaw)
