"""Record what a page draws: each glyph where it truly stands, and the pictures and rules.

The library's own text extraction reorders right-to-left runs, and loses the places of marks and clusters.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import atan2, degrees, hypot
from typing import Any

from pymupdf import mupdf

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.page import Box, Face

_BOLD_NAMES = ("bold", "black", "demi", "heavy")
_UNIT, _SAME = mupdf.FzRect(0, 0, 1, 1), mupdf.FzMatrix()


@dataclass(slots=True)
class Glyph:
    """A letter with its marks, or a ligature."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: Face
    spaced: bool = False  # Whether a space stands on its left.


class Recorder(mupdf.FzDevice2):
    """A MuPDF device. `glyphs` are the upright ones, in the order of drawing."""

    def __init__(self, page: Any) -> None:
        super().__init__()
        self.glyphs: list[Glyph] = []
        self.slanted: list[Glyph] = []  # A stand-in for each run that is not upright.
        self.turns: Counter[int] = Counter()  # Glyphs, by the further rotation that would set them upright.
        self.images: list[Box] = []
        self.shapes: list[Box] = []
        self._replacements: list[tuple[int, str | None]] = []
        for call in ("fill_text", "stroke_text", "ignore_text", "fill_path", "stroke_path", "fill_image"):
            getattr(self, f"use_virtual_{call}")()
        self.use_virtual_fill_image_mask()
        self.use_virtual_begin_metatext()
        self.use_virtual_end_metatext()
        mupdf.fz_run_page(page.this, self, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_close_device(self)

    def fill_text(self, _: Any, text: Any, matrix: Any, space: Any, colour: Any, *rest: Any) -> None:
        shades = tuple(mupdf.floats_getitem(colour, n) for n in range(space.n if space else 0))
        self._add(text, matrix, _hue(shades))

    def stroke_text(self, _: Any, text: Any, stroke: Any, matrix: Any, *rest: Any) -> None:
        self._add(text, matrix, 0)

    def ignore_text(self, _: Any, text: Any, matrix: Any) -> None:
        self._add(text, matrix, 0, hidden=True)

    def fill_path(self, _: Any, path: Any, even_odd: int, matrix: Any, *rest: Any) -> None:
        self.shapes.append(_box(mupdf.ll_fz_bound_path(path, None, matrix)))

    def stroke_path(self, _: Any, path: Any, stroke: Any, matrix: Any, *rest: Any) -> None:
        self.shapes.append(_box(mupdf.ll_fz_bound_path(path, None, matrix)))

    def fill_image(self, _: Any, image: Any, matrix: Any, *rest: Any) -> None:
        self.images.append(_box(mupdf.ll_fz_transform_rect(_UNIT.internal(), matrix)))

    fill_image_mask = fill_image

    def begin_metatext(self, _: Any, kind: int, text: str) -> None:
        self._replacements.append((len(self.glyphs), text if kind == mupdf.FZ_METATEXT_ACTUALTEXT else None))

    def end_metatext(self, _: Any) -> None:
        """A PDF may say what a cluster of glyphs stands for, as it must for Indic conjuncts."""
        start, text = self._replacements.pop() if self._replacements else (0, None)
        cluster = self.glyphs[start:]
        if text is None or not cluster:
            return
        main = max(cluster, key=lambda glyph: glyph.right - glyph.left)
        solid = [glyph for glyph in cluster if glyph.right > glyph.left] or cluster
        if all(abs(glyph.baseline - main.baseline) < 0.8 * main.size for glyph in solid):
            left, right = min(glyph.left for glyph in solid), max(glyph.right for glyph in solid)
            self.glyphs[start:] = [Glyph(text, left, right, main.baseline, main.size, main.face)] * bool(text)

    def _add(self, text: Any, page_matrix: Any, hue: int, hidden: bool = False) -> None:
        span = text.head
        while span:
            self._add_span(span, page_matrix, _face(span.font, hue, hidden))
            span = span.next

    def _add_span(self, span: Any, page_matrix: Any, face: Face) -> None:
        matrix = mupdf.ll_fz_concat(span.trm, page_matrix)
        width = hypot(matrix.a, matrix.b)
        if not width:
            return
        font = span.font
        size = round(abs(matrix.a * matrix.d - matrix.b * matrix.c) / width * _em(font), 1) or 0.1
        self.turns[round(degrees(atan2(-matrix.b, matrix.a)) / 90) % 4 * 90] += span.len
        a, b, c, d, e, f = (getattr(page_matrix, name) for name in "abcdef")
        glyphs: list[Glyph] = []
        for item in map(mupdf.FzTextSpan(span).items, range(span.len)):
            code = item.ucs
            letter = chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else UNKNOWN
            if item.gid < 0 and glyphs:
                glyphs[-1].text += letter  # The later letters of a ligature.
            else:
                x, y = item.x, item.y
                left = a * x + c * y + e
                if not item.adv and item.gid >= 0:
                    # A mark takes no room, and its ink may lie to either side of where it is placed.
                    ink = mupdf.ll_fz_bound_glyph(font, item.gid, _SAME.internal())
                    left += width * min(max((ink.x0 + ink.x1) / 2, -0.5), 0.5)
                glyphs.append(Glyph(letter, left, left + item.adv * width, b * x + d * y + f, size, face))
        if matrix.a > 0.99 * width and not span.wmode:
            self.glyphs += glyphs
        elif glyphs:
            xs, ys = [glyph.left for glyph in glyphs], [glyph.baseline for glyph in glyphs]
            whole = "".join(glyph.text for glyph in glyphs)
            self.slanted.append(Glyph(whole, min(xs) - size / 2, max(xs) + size / 2, max(ys), size, face))


def _box(rect: Any) -> Box:
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


@cache
def _hue(shades: tuple[float, ...]) -> int:
    """A number for the colour. Every grey is 0, in any colour space."""
    inks = shades[:3]
    return 0 if not inks or max(inks) - min(inks) < 0.1 else hash(tuple(round(x, 1) for x in inks))


def _face(font: Any, hue: int, hidden: bool) -> Face:
    name = font.name.rpartition("+")[2]
    bold = bool(mupdf.ll_fz_font_is_bold(font)) or any(mark in name.lower() for mark in _BOLD_NAMES)
    italic, monospaced = mupdf.ll_fz_font_is_italic(font), mupdf.ll_fz_font_is_monospaced(font)
    return Face(name, bold, bool(italic), bool(monospaced) and not hidden, hue, hidden)


def _em(font: Any) -> float:
    """Bitmap fonts are measured in pixels."""
    height = font.bbox.y1 - font.bbox.y0
    return height if font.t3procs and height > 3 else 1
