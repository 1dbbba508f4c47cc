"""Read a page from the text that a PDF holds."""

from collections import Counter
from math import atan2, degrees
from typing import Any

import pymupdf

from parlata.sources.pdf.glyphs import read_rows
from parlata.sources.pdf.page import Box, Face, Page, Word
from parlata.sources.pdf.words import find_pieces

# Spaces are judged from the gaps, so the library must add none.
_FLAGS = pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_INHIBIT_SPACES


def stand_upright(page: Any, turn: int) -> None:
    """Rotate the page in memory, so that its coordinates are those of its text."""
    page.set_rotation(turn)
    if turn:
        page.remove_rotation()


def read_page(page: Any) -> Page:
    """The page's text in pieces, none of which crosses a gap wider than a word space."""
    shown = page.rotation
    stand_upright(page, 0)
    drawn_lines = _drawn_lines(page)
    if turn := _turn(drawn_lines, shown):
        stand_upright(page, turn)
        drawn_lines = _drawn_lines(page)
    drawn = [(kind, Box(*box)) for kind, box in page.get_bboxlog()]
    images = [box for kind, box in drawn if kind in ("fill-image", "fill-imgmask")]
    covered = sum((box.right - box.left) * (box.bottom - box.top) for box in images) > 0.7 * abs(page.rect)
    shapes = [box for kind, box in drawn if kind.endswith("-path")]
    return Page(
        index=page.number,
        width=page.rect.width,
        height=page.rect.height,
        lines=find_pieces(read_rows(page, list(filter(_is_upright, drawn_lines)))),
        turn=turn,
        label=f"[{page.number + 1}]",
        pictures=[box for box in images + shapes if min(box.right - box.left, box.bottom - box.top) > 20],
        rules=[box for box in shapes if box.bottom - box.top < 3 < box.right - box.left],
        scanned=covered or any(kind == "ignore-text" for kind, _ in drawn),
        left_out=[("not upright", [_as_word(line)]) for line in drawn_lines if not _is_upright(line)],
    )


def _drawn_lines(page: Any) -> list[dict[str, Any]]:
    # The corrections would give a ligature's later letters a width, and hide the space after it.
    pymupdf.TOOLS.unset_quad_corrections(True)
    return [line for block in page.get_text("rawdict", flags=_FLAGS)["blocks"] for line in block["lines"]]


def _is_upright(line: dict[str, Any]) -> bool:
    return line["dir"][0] > 0.99


def _turn(drawn_lines: list[dict[str, Any]], shown: int) -> int:
    """The rotation that sets most of the text upright. With no text, the one that viewers apply."""
    letters = Counter({shown: 0})
    for line in drawn_lines:
        x, y = line["dir"]
        letters[round(degrees(atan2(-y, x)) / 90) % 4 * 90] += sum(len(s["chars"]) for s in line["spans"])
    return letters.most_common(1)[0][0]


def _as_word(line: dict[str, Any]) -> Word:
    left, top, right, bottom = line["bbox"]
    text = "".join(char["c"] for span in line["spans"] for char in span["chars"])
    return Word(text, left, right, top + 0.8 * (bottom - top), bottom - top, Face())
