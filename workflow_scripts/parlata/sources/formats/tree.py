"""The paragraphs of a document tree. Each format only says what its elements are."""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count
from typing import Any, NamedTuple

import regex
from lxml import etree

from parlata.io.notes import Notes
from parlata.sources.mending import mended
from parlata.sources.paragraphs import Paragraph, tabs_in
from parlata.text.sentences import ends_sentence
from parlata.text.tidy import tidy

_NUMBER = re.compile(r"\s*[\[(]?(\d{1,3}(?:[:.]\d{1,3})?(?:[-–]\d{1,3})?)[\]).]?\s*")
# What a raised number follows when it is a power or an ordinal's ending, as in km² and 10³.
_BASE = re.compile(r"(?:\d|\b[^\W\d]{1,2})$")
# The end of a line in the source is no space between Chinese or Japanese characters.
_SOURCE_LINE_END = regex.compile(r"(?V1)(?<=([[\p{ea=W}\p{ea=F}]--\p{Hangul}]))[ \t]*+\r?\n\s*+(?=(?1))")
_SOFT_HYPHEN = "\xad"
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Role(Enum):
    INLINE = auto()
    BLOCK = auto()
    HEADING = auto()  # Of a main section.
    ROW = auto()
    CELL = auto()
    BREAK = auto()
    RAISED = auto()  # If it holds a number, that is a verse's or a footnote's.
    SKIP = auto()


class Part(NamedTuple):
    """What an element is."""

    role: Role = Role.INLINE
    look: Hashable = None  # Its style, class or language.
    lost_as: str = ""  # What a skipped element is counted as, if a reader of the document sees it.
    text: str | None = None  # Stands for its content.


@dataclass
class _Line:
    column: int
    row: int
    heading: bool
    number: str = ""
    runs: list[tuple[str, Hashable]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


class TreeReader:
    """Numbers the paragraphs on from one tree to the next, as the chapters of a book need."""

    def __init__(self, part_of: Callable[[Any], Part], notes: Notes) -> None:
        self._part_of, self._notes = part_of, notes
        self._numbers, self._rows = count(1), count(1)

    def read(self, root: Any) -> Iterator[Paragraph]:
        for lines in self._blocks(root):
            yield from self._paragraphs(lines)

    def _blocks(self, root: Any) -> Iterator[list[_Line]]:
        """The lines of each block. The walk is no recursion, since old web pages nest deeply."""
        opened: list[Part] = []
        rows: list[list[int]] = []  # For each open row, its number and that of its current cell.
        lines: list[_Line] = []

        def new_line() -> _Line:
            row, column = rows[-1] if rows else (0, 0)
            return _Line(column, row, any(part.role is Role.HEADING for part in opened))

        def open_line() -> _Line:
            if not lines:
                lines.append(new_line())
            return lines[-1]

        def add(text: str | None) -> None:
            if text:
                looks = dict.fromkeys(part.look for part in opened if part.look)
                open_line().runs.append((text, tuple(looks)))

        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            part = self._part_of(element) if event == "start" else opened.pop()
            if part.role in (Role.BLOCK, Role.HEADING, Role.ROW, Role.CELL):
                yield lines[:]
                lines.clear()
            if event == "end":
                if part.role is Role.ROW:
                    rows.pop()
                add(element.tail)
                continue
            opened.append(part)
            if part.role is Role.ROW:
                rows.append([next(self._rows), 0])
            elif part.role is Role.CELL and rows:
                rows[-1][1] += 1
            elif part.role is Role.BREAK:
                lines.append(new_line())
            if part.role is Role.SKIP:
                walk.skip_subtree()
                if part.lost_as:
                    self._notes.count("parts left out", part.lost_as)
            elif part.role is Role.RAISED and (number := _NUMBER.fullmatch("".join(element.itertext()))):
                walk.skip_subtree()
                add(self._raised(number[1], open_line()))
            else:
                add(element.text if part.text is None else part.text)
        yield lines

    def _raised(self, number: str, line: _Line) -> str:
        """What stays in the text for a raised number."""
        if not line.text.strip():
            line.number = number
        elif _BASE.search(line.text[-4:]):
            return number.translate(_RAISED_DIGITS)
        else:
            self._notes.count("parts left out", "raised numbers")
        return ""

    def _paragraphs(self, lines: list[_Line]) -> Iterator[Paragraph]:
        """A line break ends a paragraph, unless the sentence plainly runs on in the same look."""
        found: list[Paragraph] = []
        for line in lines:
            raw = line.text if line.text.isascii() else _SOURCE_LINE_END.sub("", line.text)
            if not (text := tidy(mended(raw, self._notes).replace(_SOFT_HYPHEN, ""))):
                continue
            look = max(line.runs, key=lambda run: len(run[0].strip()))[1]
            last = found[-1] if found else None
            if last and last.look == look and text[0].islower() and not ends_sentence(last.lines[-1]):
                last.lines.append(text)
                last.locations.append(last.locations[0])
            else:
                location = last.locations[0] if last else str(next(self._numbers))
                place = line.heading, line.number, line.row, line.column
                found.append(Paragraph([text], [location], look, *place, tabs=tabs_in(raw)))
        return (paragraph._replace(is_line=len(found) > 1) for paragraph in found)
