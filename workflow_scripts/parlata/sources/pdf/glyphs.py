"""A page's glyphs, with what the text layer gets wrong mended."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import pymupdf
from scipy.spatial import KDTree

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.bidi import RIGHT_TO_LEFT
from parlata.sources.pdf.page import Face

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛ˋˊ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0300\u0301",
        strict=True,
    )
)
_SAME_PLACE = 0.1  # Ems. Bold and shadows are faked by printing a glyph again, this close.
_BOLD_NAMES = ("bold", "black", "demi", "heavy")


@dataclass(slots=True)
class Glyph:
    """A letter with its marks, or a ligature."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: Face
    spaced: bool = False  # Whether a space glyph stands on its left.


Row = list[Glyph]


def read_rows(page: Any, drawn_lines: list[dict[str, Any]]) -> list[Row]:
    """The glyphs of each line that was drawn, from left to right."""
    marks_first = cache(lambda: _draws_marks_first(page))
    rows = []
    for line in drawn_lines:
        row = _glyphs(line)
        text = "".join([glyph.text for glyph in row])
        if RIGHT_TO_LEFT.search(text):
            row = _visual_order(row, any(map(unicodedata.combining, text)) and marks_first())
        rows.append(_clusters(row))
    rows = _with_accents(_printed_once(rows))
    _doubt_misnamed(list(chain.from_iterable(rows)))
    return [row for row in rows if row]


def _glyphs(line: dict[str, Any]) -> Row:
    glyphs = []
    for span in line["spans"]:
        size, face = round(span["size"], 1), _face(span["font"], span["flags"], span["color"])
        if size > 0:
            glyphs += [
                Glyph(char["c"], char["bbox"][0], char["bbox"][2], char["origin"][1], size, face)
                for char in span["chars"]
            ]
    return glyphs


@cache
def _face(font: str, flags: int, colour: int) -> Face:
    bold = bool(flags & pymupdf.TEXT_FONT_BOLD) or any(name in font.lower() for name in _BOLD_NAMES)
    italic, monospaced = flags & pymupdf.TEXT_FONT_ITALIC, flags & pymupdf.TEXT_FONT_MONOSPACED
    return Face(font, bold, bool(italic), bool(monospaced), colour)


def _takes_no_room(glyph: Glyph) -> bool:
    """The library gives no width to a mark, or to the later letters of a ligature."""
    return glyph.right - glyph.left < 0.01 and not glyph.text.isspace() and glyph.text not in _ACCENTS


def _clusters(row: Row) -> Row:
    """Fold spaces into the glyph after them, and what takes no room into the glyph before it."""
    kept: Row = []
    spaced = False
    for glyph in row:
        if glyph.text.isspace():
            spaced = True
        elif kept and not spaced and _takes_no_room(glyph):
            kept[-1].text += glyph.text
        else:
            glyph.spaced, spaced = spaced, False
            kept.append(glyph)
    return kept


def _visual_order(row: Row, marks_first: bool) -> Row:
    """Sort a line that has right-to-left text by x, with each mark straight after its letter.

    The library reverses runs that were drawn from the left, and places a glyph that takes no room at the
    right edge of the one drawn before it. That edge tells the order of drawing, and so the mark's letter.
    """
    solid = [index for index, glyph in enumerate(row) if not _takes_no_room(glyph)]
    groups: dict[int, Row] = {index: [] for index in solid}
    for index, glyph in enumerate(row if solid else ()):
        if index not in groups:
            at = int(np.searchsorted(solid, index))
            before, after = solid[max(at - 1, 0)], solid[min(at, len(solid) - 1)]
            is_reversed = abs(row[after].right - glyph.left) < abs(row[before].right - glyph.left)
            if is_reversed and not (marks_first and unicodedata.combining(glyph.text)):
                groups[after].insert(0, glyph)
            else:
                groups[before].append(glyph)
    ordered = sorted(solid, key=lambda index: row[index].left + row[index].right)
    return [glyph for index in ordered for glyph in (row[index], *groups[index])]


def _draws_marks_first(page: Any) -> bool:
    """Whether marks lie nearer to the letter drawn after them than to the one before."""
    chars = [char for span in page.get_texttrace() for char in span["chars"]]
    is_mark = np.array([unicodedata.combining(chr(code)) > 0 for code, *_ in chars], bool)
    marks, letters = np.flatnonzero(is_mark), np.flatnonzero(~is_mark)
    if not len(marks) or not len(letters):
        return False
    centres = np.array([(box[0] + box[2]) / 2 for *_, box in chars])
    at = np.searchsorted(letters, marks)
    before, after = (abs(centres[letters.take(n, mode="clip")] - centres[marks]) for n in (at - 1, at))
    return bool((np.minimum(after, 10) - np.minimum(before, 10)).sum() < 0)


def _printed_once(rows: list[Row]) -> list[Row]:
    glyphs = list(chain.from_iterable(rows))
    if len(glyphs) < 2:
        return rows
    points = [(glyph.left, glyph.baseline, 1000 * ord(glyph.text[0]), glyph.size) for glyph in glyphs]
    places = np.array(points)
    places[:, :2] /= places[:, 3:]
    again = {id(glyphs[later]) for _, later in KDTree(places).query_pairs(_SAME_PLACE, p=np.inf)}
    return [_without(row, again) for row in rows] if again else rows


def _without(row: Row, unwanted: set[int]) -> Row:
    return [glyph for glyph in row if id(glyph) not in unwanted]


def _with_accents(rows: list[Row]) -> list[Row]:
    """Put each accent that is a glyph of its own on the letter that it overlaps, whenever it was drawn."""
    for row in rows:
        for accent in [glyph for glyph in row if glyph.text in _ACCENTS]:
            middle = (accent.left + accent.right) / 2
            # Over a capital, an accent is drawn a little higher.
            level = (own for own in rows if own and abs(own[0].baseline - accent.baseline) < accent.size / 2)
            under = (glyph for glyph in chain(row, *level) if glyph.left < middle < glyph.right)
            if letter := next(filter(_is_letter, under), None):
                letter.text = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
                letter.spaced |= accent.spaced
                row.remove(accent)
    return rows


def _is_letter(glyph: Glyph) -> bool:
    return glyph.text[0].isalpha() and glyph.text not in _ACCENTS


def _doubt_misnamed(glyphs: Iterable[Glyph]) -> None:
    """Some fonts keep another letter in the slot of an accented vowel. Its width gives it away."""
    plain = {(g.text, g.face, g.size): g.right - g.left for g in glyphs if g.text in "aeou"}
    for glyph in glyphs:
        if not glyph.text.isascii():
            width = plain.get((unicodedata.normalize("NFD", glyph.text)[0], glyph.face, glyph.size))
            if width and glyph.right - glyph.left > 1.3 * width:
                glyph.text = UNKNOWN
