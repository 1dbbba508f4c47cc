"""What a page is made of. Lengths are in points, and y grows downwards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True, eq=False)
class Line:
    """Text on one baseline. Its size is that of most of its letters, its style that of nearly all."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    first_word_width: float = 0
    opens_in_bold: bool = False
    has_initial: bool = False  # It opens with a drop cap.

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(slots=True, eq=False)
class Page:
    label: str  # The printed number, or the place in the file in square brackets.
    width: float
    height: float
    lines: list[Line]
    pictures: list[Box] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    scanned: bool = False
    unmapped: int = 0  # Glyphs whose font does not say which letter they are.


@dataclass(slots=True, eq=False)
class Column:
    """Lines that are read one after another. `room` is the x that they could have reached."""

    page: Page
    lines: list[Line]
    room: float


@dataclass(slots=True, eq=False)
class Passage:
    """A paragraph, the part of one that lies in one column, or a line of verse."""

    column: Column
    lines: list[Line]
    verse: bool = False
    indented: bool = False
    slack: float = 0  # The room left on its last line.
    heading_size: float = 0  # Of the largest heading since the passage before it in its column.

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class Style(NamedTuple):
    size: float
    monospaced: bool


def usual_style(lines: Iterable[Line]) -> Style:
    """The size of most of the text, and whether too much is monospaced for that to mean program code."""
    by_size: Counter[float] = Counter()
    monospaced = 0
    for line in lines:
        by_size[line.size] += len(line.text)
        monospaced += line.monospaced * len(line.text)
    return Style(by_size.most_common(1)[0][0], monospaced > 0.15 * by_size.total())
