"""The file in which reading meets aligning: each document's sentences in its two languages."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from parlata.io.files import read_lines, write_lines

UNKNOWN = "\ufffd"  # Stands for a glyph that is no known letter.
GLOSSARY = "glossary"  # The flaw of a sentence that was read well, but is not running text.


class Sentence(NamedTuple):
    """A sentence, or a line of verse."""

    text: str
    first: str  # The printed page, or the line, on which it starts.
    last: str
    opens_paragraph: bool = False
    section: int = 0  # Rises at each main heading.
    verse: bool = False
    number: str = ""  # Of the verse or paragraph that it is in, as printed: "7" or "3:16".
    flaw: str = ""  # Why the reader doubts it. It is aligned, and its pair is then rejected for this reason.
    times: tuple[float, float] | None = None  # When a subtitle is shown and hidden, in seconds.
    ocr: bool = False  # Whether it was read from a picture.


def is_printed(number: str) -> bool:
    """A label such as "row 12" is the reader's own: it saw the two texts stand together."""
    return " " not in number


class Bitext(NamedTuple):
    name: str
    units: tuple[str, str]  # What each side's `first` and `last` count: "p." or "line".
    sides: tuple[list[Sentence], list[Sentence]]


def placed(texts: list[str], lines: list[str], places: list[str]) -> Iterator[Sentence]:
    """A paragraph's sentences, with the places of their lines. The `lines`, joined, are the paragraph."""
    paragraph, ends = "".join(lines), list(accumulate(map(len, lines)))
    end = 0
    for text in texts:
        start = paragraph.index(text, end)
        end = start + len(text)
        first, last = (places[bisect_right(ends, position)] for position in (start, end - 1))
        flaw = "unknown_glyph" if UNKNOWN in text else ""
        yield Sentence(text, first, last, opens_paragraph=start == 0, flaw=flaw)


def write_bitexts(path: Path, bitexts: Iterable[Bitext]) -> None:
    write_lines(path, (json.dumps(bitext._asdict(), ensure_ascii=False) for bitext in bitexts))


def read_bitexts(path: Path) -> Iterator[Bitext]:
    for record in map(json.loads, read_lines(path)):
        ours, theirs = ([Sentence(*fields) for fields in side] for side in record["sides"])
        yield Bitext(record["name"], tuple(record["units"]), (ours, theirs))
