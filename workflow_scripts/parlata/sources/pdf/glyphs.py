"""Turn a page's glyphs into pieces of lines, mending what the text layer gets wrong."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from statistics import median
from typing import Any

import pymupdf
import regex

from parlata.io.notes import Notes
from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.page import Box, Line, Page
from parlata.text.tidy import tidy

# Spaces are judged here, from the gaps, so the library must add none.
_FLAGS = pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_INHIBIT_SPACES
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛ˋˊ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0300\u0301",
        strict=True,
    )
)
_NOTE_MARK = regex.compile(r"[\[(]?(?:[\d*†‡§¶]+(?:[,–-]\d+)*)[\])]?")
_PRIVATE = regex.compile(r"\p{Co}")
# Word processors draw bullets from symbol fonts.
_BULLET = regex.compile(r"^[\uf000-\uf0ff](?= |$)")
# Gaps in ems: the least that shows a space glyph to be real, and the least that stands for a missing one.
_REAL_SPACE, _IMPLIED_SPACE = 0.06, 0.15
# The least gap that may be a gutter, and the most that is surely a word space.
_NARROWEST_GUTTER, _WIDEST_SPACE = 0.4, 0.9


@dataclass(slots=True)
class _Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    flags: int
    after_space: bool = False
    gap: float = 0  # Before it, in ems, beyond any letter-spacing.


def read_page(page: Any, notes: Notes) -> Page:
    """The page's upright text in pieces, none of which crosses a gap wider than a word space."""
    if page.rotation:
        page.remove_rotation()
    drawn_lines = [
        line for block in page.get_text("rawdict", flags=_FLAGS)["blocks"] for line in block["lines"]
    ]
    upright = [line for line in drawn_lines if line["dir"][0] > 0.99]
    notes.count("lines", "not upright", len(drawn_lines) - len(upright))
    rows = [_with_spaces(_without_marks(row, notes)) for row in _with_accents(list(map(_glyphs, upright)))]
    _doubt_misnamed([glyph for row in rows for glyph in row])
    edges = _column_edges([row for row in rows if row])
    lines = [_line(piece) for row in rows for piece in _pieces(row, edges)]
    # Bold is sometimes faked by printing a line twice.
    lines = list({(x.text, round(x.left / 3), round(x.baseline / 3)): x for x in lines if x.text}.values())
    drawn = [(kind, Box(*box)) for kind, box in page.get_bboxlog()]
    images = [box for kind, box in drawn if kind in ("fill-image", "fill-imgmask")]
    covered = sum((box.right - box.left) * (box.bottom - box.top) for box in images) > 0.7 * abs(page.rect)
    shapes = [box for kind, box in drawn if kind.endswith("-path")]
    return Page(
        label=f"[{page.number + 1}]",
        width=page.rect.width,
        height=page.rect.height,
        lines=lines,
        pictures=[box for box in images + shapes if min(box.right - box.left, box.bottom - box.top) > 20],
        rules=[box for box in shapes if box.bottom - box.top < 3 < box.right - box.left],
        scanned=covered or any(kind == "ignore-text" for kind, _ in drawn),
        unmapped=sum(line.text.count(UNKNOWN) for line in lines),
    )


def _glyphs(line: dict[str, Any]) -> list[_Glyph]:
    glyphs, after_space = [], False
    for span in line["spans"]:
        style = span["size"], span["font"], span["flags"]
        for char in span["chars"]:
            if char["c"].isspace():
                after_space = True
            else:
                left, _, right, _ = char["bbox"]
                glyphs.append(_Glyph(char["c"], left, right, char["origin"][1], *style, after_space))
                after_space = False
    return glyphs


def _with_accents(rows: list[list[_Glyph]]) -> list[list[_Glyph]]:
    """Put each accent that is a glyph of its own on the letter that it overlaps, whenever it was drawn."""
    for row in rows:
        for accent in [glyph for glyph in row if glyph.text in _ACCENTS]:
            middle = (accent.left + accent.right) / 2
            # Over a capital, an accent is drawn a little higher.
            level = (own for own in rows if own and abs(own[0].baseline - accent.baseline) < accent.size / 2)
            under = (glyph for glyph in chain(row, *level) if glyph.left < middle < glyph.right)
            if letter := next(filter(_is_letter, under), None):
                letter.text = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
                row.remove(accent)
    return rows


def _is_letter(glyph: _Glyph) -> bool:
    return glyph.text[0].isalpha() and glyph.text not in _ACCENTS


def _without_marks(glyphs: list[_Glyph], notes: Notes) -> list[_Glyph]:
    """Drop the raised numbers that point to notes. The exponent of a number or a unit stays."""
    if len({glyph.size for glyph in glyphs}) < 2:
        return glyphs
    size = median(glyph.size for glyph in glyphs[:-1])
    baseline = max(glyph.baseline for glyph in glyphs if glyph.size >= size)
    kept: list[_Glyph] = []
    for raised, group in groupby(glyphs, lambda g: g.size < 0.85 * size and g.baseline < baseline - size / 6):
        run = list(group)
        if raised and _NOTE_MARK.fullmatch("".join(g.text for g in run)) and not _is_exponent(kept, run):
            notes.count("note marks", "removed")
            if kept:
                # The gap that the mark leaves is no space; `after_space` tells whether one follows.
                kept[-1].right = run[-1].right
        else:
            kept += run
    return kept


def _is_exponent(before: list[_Glyph], run: list[_Glyph]) -> bool:
    tail = "".join(" " * glyph.after_space + glyph.text for glyph in before[-5:])
    return not run[0].after_space and bool(regex.search(r"(?: 10| \d|\d ?[kcdm]?m)$", tail))


def _with_spaces(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Settle which glyphs truly follow a space."""
    gaps = [(after.left - before.right) / (after.size or 1) for before, after in pairwise(glyphs)]
    # Letter-spaced words have gaps between all their letters.
    tracking = max(0, median(gaps)) if len(gaps) > 5 else 0
    for glyph, gap in zip(glyphs[1:], gaps, strict=True):
        glyph.gap = gap - tracking
        glyph.after_space = glyph.gap > (_REAL_SPACE if glyph.after_space else _IMPLIED_SPACE)
    return glyphs


def _doubt_misnamed(glyphs: list[_Glyph]) -> None:
    """Some fonts keep another letter in the slot of an accented vowel. Its width gives it away."""
    plain = {(g.text, g.font, g.size): g.right - g.left for g in glyphs if g.text in "aeou"}
    for glyph in glyphs:
        if not glyph.text.isascii():
            width = plain.get((unicodedata.normalize("NFD", glyph.text)[0], glyph.font, glyph.size))
            if width and glyph.right - glyph.left > 1.3 * width:
                glyph.text = UNKNOWN


def _column_edges(rows: list[list[_Glyph]]) -> list[float]:
    """Where words start on most of the rows that reach there. A gutter can be as narrow as a word space."""
    starts = Counter(
        round(g.left, 1) for row in rows for g in row if g is row[0] or g.gap > _NARROWEST_GUTTER
    )
    return [
        x
        for x, count in starts.items()
        if count > 2 and 2 * count > sum(row[0].left - 0.2 < x < row[-1].right for row in rows)
    ]


def _pieces(glyphs: list[_Glyph], edges: list[float]) -> Iterator[list[_Glyph]]:
    start = 0
    for index, glyph in enumerate(glyphs):
        if glyph.gap > _WIDEST_SPACE or (
            glyph.gap > _NARROWEST_GUTTER and _opens_column(glyph, glyphs, edges)
        ):
            yield glyphs[start:index]
            start = index
    if glyphs:
        yield glyphs[start:]


def _opens_column(glyph: _Glyph, row: list[_Glyph], edges: list[float]) -> bool:
    # On a typewriter's grid, single spaces line up by chance.
    one_space = abs(glyph.gap * glyph.size - (glyph.right - glyph.left)) < 0.05
    return any(abs(glyph.left - x) < 0.3 for x in edges) and not (one_space and _has_one_width(row))


def _line(glyphs: list[_Glyph]) -> Line:
    text = "".join([" " + glyph.text if glyph.after_space else glyph.text for glyph in glyphs])
    size = Counter(glyph.size for glyph in reversed(glyphs)).most_common(1)[0][0]
    fonts = Counter(glyph.flags for glyph in glyphs)

    def nearly_all(flag: int) -> bool:
        return sum(count for flags, count in fonts.items() if flags & flag) > 0.85 * len(glyphs)

    word_end = next((before for before, after in pairwise(glyphs) if after.after_space), glyphs[-1])
    capital = next((glyph for glyph in glyphs if glyph.text[0].isalnum()), glyphs[0])
    return Line(
        text=_PRIVATE.sub(UNKNOWN, _BULLET.sub("•", tidy(text))),
        left=min(glyph.left for glyph in glyphs),
        right=max(glyph.right for glyph in glyphs),
        baseline=next(glyph.baseline for glyph in glyphs if glyph.size == size),
        size=round(size, 1),
        bold=nearly_all(pymupdf.TEXT_FONT_BOLD),
        italic=nearly_all(pymupdf.TEXT_FONT_ITALIC),
        monospaced=nearly_all(pymupdf.TEXT_FONT_MONOSPACED) or _has_one_width(glyphs),
        opens_in_bold=bool(glyphs[0].flags & pymupdf.TEXT_FONT_BOLD),
        first_word_width=word_end.right - glyphs[0].left,
        has_initial=capital.size > 1.5 * size,
    )


def _has_one_width(glyphs: list[_Glyph]) -> bool:
    """Whether narrow letters take as much room as others."""
    widths = {glyph.text: glyph.right - glyph.left for glyph in glyphs[:20] if "a" <= glyph.text <= "z"}
    narrow = sum(letter in "fijlrt" for letter in widths)
    return 0 < narrow < len(widths) > 2 and max(widths.values()) - min(widths.values()) < 0.05
