"""Turn what OCR read into pages like any other: pieces of lines, in a few sizes."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import regex

from parlata.sources.ocr.engine import Scan
from parlata.sources.ocr.lines import ReadLine, ReadWord
from parlata.sources.pdf.page import BAD_OCR, Face, Line, Page, Word
from parlata.text.scripts import main_script

_GUTTER = 0.9  # Ems.
_BOLD = 1.17  # Strokes, against the page's usual ones.
_DOUBTFUL = 0.6  # For a word's least sure letter.
# The network reads a raised note number as an ordinary one.
_NOTE_MARK = regex.compile(r"(?<=\p{L}{3}\p{P}{0,3})[\d*†⁰¹²³⁴-⁹]{1,3}(?=\p{P}*$)")


def as_page(scan: Scan, page: Page) -> Page | None:
    """The page with the words of its picture in place of its own. None if they cannot be read."""
    lines = scan.read.lines
    legible = [line for line in lines if line.is_legible]
    if 10 * sum(map(_width, legible)) < sum(map(_width, lines)):
        return None
    width, height = (page.height, page.width) if scan.read.turn % 180 else (page.width, page.height)
    turn = (page.turn + scan.read.turn) % 360
    read = Page(page.index, width, height, [], turn, scan.read.skew, scanned=True, label=page.label)
    long = [line for line in legible if len(line.text) > 20] or lines
    script = main_script(" ".join(line.text for line in long))
    for line, size in zip(lines, _sizes(lines, long), strict=True):
        face = Face(bold=len(line.text) > 5 and line.stroke > _BOLD * median(x.stroke for x in long))
        pieces = list(_pieces(line, size, face, scan.points_per_pixel))
        # A crop mark or an ornament looks like a Chinese character.
        if len(line.text) < 3 and main_script(line.text) not in ("", script):
            read.leave_out("ornament or printer's mark", pieces)
        elif line.is_legible:
            read.lines += pieces
        else:
            read.leave_out(BAD_OCR, pieces)
    return read


def settle_sizes(pages: Sequence[Page]) -> None:
    """Give one size to type that was measured a little differently on each page."""
    sizes = sorted(line.size for page in pages for line in page.lines for _ in line.words)
    usual = sizes[len(sizes) // 2] if sizes else 1
    for page in pages:
        page.lines = [
            Line([replace(word, size=usual) for word in line.words])
            if abs(line.size / usual - 1) < 0.06
            else line
            for line in page.lines
        ]


def _width(line: ReadLine) -> float:
    return line.words[-1].right - line.words[0].left


def _sizes(lines: list[ReadLine], long: list[ReadLine]) -> Iterator[float]:
    """Each takes the size of the long lines that are nearly its own. A short line is measured less well."""
    usual = median(line.size for line in long) if long else 0
    for line in lines:
        play = 0.06 if len(line.text) > 20 else 0.13
        alike = [other.size for other in long if abs(other.size / line.size - 1) < play]
        yield usual if abs(line.size / usual - 1) < play else median(alike or [line.size])


def _pieces(line: ReadLine, size: float, face: Face, scale: float) -> Iterator[Line]:
    words = [_word(word, line.baseline, size, face, scale) for word in line.words]
    start = 0
    for index, (before, word) in enumerate(pairwise(words), start=1):
        if word.left - before.right > _GUTTER * word.size:
            yield Line(words[start:index])
            start = index
    yield Line(words[start:])


def _word(read: ReadWord, baseline: float, size: float, face: Face, scale: float) -> Word:
    letters = read.letters
    if (mark := _NOTE_MARK.search("".join(next(iter(x))[0] for x in letters))) and not read.text.isupper():
        letters = letters[: mark.start()] + letters[mark.end() :]
    text = unicodedata.normalize("NFC", ReadWord(0, 0, letters).text)
    word = Word(text, read.left * scale, read.right * scale, baseline * scale, round(size * scale, 1), face)
    word.readings = letters
    word.doubtful = (len(text) > 2 and not read.is_whole) or min(
        max(readings.values()) for readings in letters
    ) < _DOUBTFUL
    return word
