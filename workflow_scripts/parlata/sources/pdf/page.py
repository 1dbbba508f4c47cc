"""What a page is made of. Lengths are in points, and y grows downwards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain, groupby
from typing import NamedTuple

FOOTNOTE, FORMULA, THIRD_LANGUAGE = "footnote", "table or formula", "another language"
ILLEGIBLE, BAD_OCR = "no known letter", "scanned, and not legible"
LOSSES = (ILLEGIBLE, BAD_OCR)  # Reasons for leaving out what may well be running text.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Face(NamedTuple):
    font: str = ""
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    colour: int = 0
    hidden: bool = False  # It lies unseen behind a scan, where another program's OCR put it.


@dataclass(slots=True, eq=False)
class Word:
    """Glyphs with no space between them, in one size and one direction."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: Face
    spaced: bool = True  # Whether a space parts it from the word before it in its line.
    number: str = ""  # The verse or paragraph number that was printed before it.
    chapter: str = ""
    line_number: str = ""
    readings: Sequence[dict[str, float]] = ()  # From OCR: for each letter, what it may be.
    doubtful: bool = False


def box_of(words: Sequence[Word]) -> Box:
    return Box(
        min(word.left for word in words),
        min(word.baseline - 0.8 * word.size for word in words),
        max(word.right for word in words),
        max(word.baseline + 0.25 * word.size for word in words),
    )


def text_of(words: Iterable[Word]) -> str:
    return "".join(f" {word.text}" if word.spaced else word.text for word in words).lstrip(" ")


class Line:
    """Words on one baseline. Its size and face are those of most of its letters.

    Until its column is known, a line is only a piece, and its words run from left to right in any script.
    """

    __slots__ = (
        *("baseline", "face", "has_initial", "left", "right", "right_to_left", "size", "text", "words"),
    )

    def __init__(self, words: list[Word], right_to_left: bool = False) -> None:
        self.words, self.right_to_left = words, right_to_left
        self.text = text_of(words)
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        styles: Counter[tuple[float, Face]] = Counter()
        for word in reversed(words):
            styles[word.size, word.face] += len(word.text)
        self.size, self.face = max(styles, key=styles.__getitem__)
        self.baseline = next(word.baseline for word in words if word.size == self.size)
        self.has_initial = any(x.size > 1.5 * self.size and x.text[-1].isalpha() for x in words[:2])

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def start(self) -> float:
        """Along the direction of writing, so that rules about indents and short lines hold in any script."""
        return -self.right if self.right_to_left else self.left

    @property
    def end(self) -> float:
        return -self.left if self.right_to_left else self.right

    def is_all(self, emphasis: str) -> bool:
        """Whether nearly all of it is `bold`, `italic` or `monospaced`."""
        plain = sum(len(word.text) for word in self.words if not getattr(word.face, emphasis))
        return plain < 0.15 * len(self.text)


@dataclass(slots=True, eq=False)
class Page:
    index: int
    width: float
    height: float
    lines: list[Line]
    turn: int = 0  # The degrees by which it was rotated to stand upright.
    skew: float = 0  # The degrees, anticlockwise, by which its picture was then straightened.
    pictures: list[Box] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    scanned: bool = False
    label: str = ""  # The printed number, or the place in the file in square brackets.
    left_out: list[tuple[str, list[Word]]] = field(default_factory=list)

    def leave_out(self, reason: str, lines: Iterable[Line]) -> None:
        self.left_out += [(reason, line.words) for line in lines]

    def remove(self, reason: str, lines: Iterable[Line]) -> None:
        removed = dict.fromkeys(lines)
        self.leave_out(reason, removed)
        self.lines = [line for line in self.lines if line not in removed]


@dataclass(slots=True, eq=False)
class Column:
    """Lines that are read one after another. `room` is the x between which they could have been set."""

    page: Page
    lines: list[Line]
    room: tuple[float, float]
    margins: tuple[float, float] = (0, 0)  # The x at which its lines had to wrap, on either side.

    def start_margin(self, line: Line) -> float:
        return -self.margins[1] if line.right_to_left else self.margins[0]

    def end_margin(self, line: Line) -> float:
        return -self.margins[0] if line.right_to_left else self.margins[1]


class Joint(IntEnum):
    """The kind of break before a passage."""

    LINE = 0  # A sentence ends with a full line. The paragraph goes on, unless the language changes.
    PARAGRAPH = 1
    BLOCK = 2
    COLUMN = 3


@dataclass(slots=True, eq=False)
class Passage:
    """Lines that are surely in one language: a paragraph or a part of one, or a line of verse."""

    column: Column
    lines: list[Line]
    joint: Joint
    verses: int = 0  # For a line of verse, how many its stanza has.
    indented: bool = False
    slack: float = 0  # The room left on its last line.
    heading_size: float = 0  # Of the largest heading since its language's passage before it.

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def verse(self) -> bool:
        return self.verses > 0


def page_ranges(indexes: Iterable[int], most: int = 8) -> str:
    """Places in a file, as a viewer counts them: "3-7, 12". Only the longest runs are named."""
    runs = [
        [index + 1 for _, index in run]
        for _, run in groupby(enumerate(sorted(indexes)), lambda x: x[1] - x[0])
    ]
    named = sorted(sorted(runs, key=len, reverse=True)[:most])
    text = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in named)
    return text + (f" and {sum(map(len, runs)) - sum(map(len, named))} more" if len(runs) > most else "")


def lines_of(holders: Iterable[Page | Column | Passage]) -> list[Line]:
    return list(chain.from_iterable(holder.lines for holder in holders))


def body_size(lines: Iterable[Line]) -> float:
    """The largest size in which a fair share of the text is set. Notes may hold more, but are smaller."""
    by_size: Counter[float] = Counter()
    for line in lines:
        by_size[line.size] += len(line.text)
    near = {size: sum(n for other, n in by_size.items() if abs(other / size - 1) < 0.04) for size in by_size}
    largest = max(size for size in near if near[size] >= min(0.25 * by_size.total(), max(near.values())))
    return max((size for size in by_size if abs(size / largest - 1) < 0.04), key=by_size.__getitem__)
