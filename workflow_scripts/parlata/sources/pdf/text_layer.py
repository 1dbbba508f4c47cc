"""Read a page from the text that a PDF holds."""

from typing import Any

from parlata.sources.pdf.device import Recorder
from parlata.sources.pdf.glyphs import read_rows
from parlata.sources.pdf.page import Page, Word
from parlata.sources.pdf.words import find_pieces


def read_page(page: Any) -> Page:
    """The page's text in pieces, none of which crosses a gap wider than a word space.

    A page whose text runs sideways is rotated, in memory.
    """
    drawn = Recorder(page)
    if turn := max(drawn.turns, key=drawn.turns.__getitem__, default=0):
        page.set_rotation((page.rotation + turn) % 360)
        drawn = Recorder(page)
    width, height = page.rect.width, page.rect.height
    visible = [
        glyph
        for glyph in drawn.glyphs
        if glyph.right >= 0 and glyph.left <= width and 0 <= glyph.baseline <= height
    ]
    covered = sum((box.right - box.left) * (box.bottom - box.top) for box in drawn.images) / (width * height)
    behind_a_scan = 2 * sum(glyph.face.hidden for glyph in visible) > len(visible)
    in_outlines = not visible and len(drawn.shapes) > 200  # Printers turn type into drawings.
    return Page(
        index=page.number,
        width=width,
        height=height,
        lines=find_pieces(read_rows(visible)),
        turn=page.rotation,
        pictures=[x for x in drawn.images + drawn.shapes if min(x.right - x.left, x.bottom - x.top) > 20],
        rules=[box for box in drawn.shapes if box.bottom - box.top < 3 < box.right - box.left],
        scanned=covered > (0.7 if visible else 0.2) or behind_a_scan or in_outlines,
        label=f"[{page.number + 1}]",
        left_out=[
            ("not upright", [Word(x.text, x.left, x.right, x.baseline, x.size, x.face)])
            for x in drawn.slanted
        ],
    )
