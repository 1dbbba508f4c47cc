"""Put a page's glyphs in rows, and mend what the text layer gets wrong."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.bidi import RIGHT_TO_LEFT
from parlata.sources.pdf.device import Glyph

Row = list[Glyph]
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛ˋˊ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0300\u0301",
        strict=True,
    )
)
_SAME_PLACE = 0.1  # Ems. Bold and shadows are faked by printing a glyph again, this close.


def read_rows(glyphs: list[Glyph]) -> list[Row]:
    """From glyphs in the order of drawing, the runs that stand on one line, each from left to right."""
    rows = _with_accents(list(map(_spaced, _rows(_printed_once(_with_marks(glyphs))))))
    _doubt_misnamed(list(chain.from_iterable(rows)))
    return [row for row in rows if row]


def _is_mark(glyph: Glyph) -> bool:
    return glyph.text[0] >= "\u0300" and unicodedata.category(glyph.text[0]) == "Mn"


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Join each combining mark to its letter.

    That is the one drawn before it. Right-to-left text may be drawn from either end, so there it is the
    one on the side that the page's marks mostly lie nearer to.
    """
    letters: list[Glyph] = []
    marks: list[tuple[Glyph, int]] = []
    for glyph in glyphs:
        if _is_mark(glyph):
            marks.append((glyph, len(letters)))
        else:
            letters.append(glyph)
    if not marks or not letters:
        return glyphs

    def distance(mark: Glyph, letter: Glyph) -> float:
        return min(abs(mark.left - (letter.left + letter.right) / 2), mark.size)

    between = [(mark, letters[max(at - 1, 0)], letters[min(at, len(letters) - 1)]) for mark, at in marks]
    either = [found for found in between if RIGHT_TO_LEFT.search(found[1].text + found[2].text)]
    marks_first = sum(distance(mark, after) - distance(mark, before) for mark, before, after in either) < 0
    for mark, before, after in between:
        (after if marks_first and RIGHT_TO_LEFT.match(after.text) else before).text += mark.text
    return letters


def _rows(glyphs: list[Glyph]) -> Iterator[Row]:
    row: Row = []
    for glyph in glyphs:
        if row:
            last = row[-1]
            # A step back is a new run, unless it only places an accent or goes on leftwards.
            turns_back = glyph.right < last.left - last.size and not RIGHT_TO_LEFT.match(glyph.text)
            if turns_back or abs(glyph.baseline - last.baseline) > 0.6 * max(glyph.size, last.size):
                yield row
                row = []
        row.append(glyph)
    yield row


def _spaced(row: Row) -> Row:
    """Fold each space into the glyph on its right."""
    if RIGHT_TO_LEFT.search("".join([glyph.text for glyph in row])):
        row.sort(key=lambda glyph: glyph.left + glyph.right)
    kept, spaced = [], False
    for glyph in row:
        if glyph.text.isspace():
            spaced = True
        else:
            glyph.spaced, spaced = spaced, False
            kept.append(glyph)
    return kept


def _printed_once(glyphs: list[Glyph]) -> list[Glyph]:
    if len(glyphs) < 2:
        return glyphs
    places = np.array([(glyph.left, glyph.baseline, ord(glyph.text[0]), glyph.size) for glyph in glyphs])
    places[:, :2] /= places[:, 3:]
    again = set()
    for earlier, later in KDTree(places).query_pairs(_SAME_PLACE, p=np.inf):
        glyphs[earlier].face = glyphs[earlier].face._replace(bold=True)
        again.add(later)
    return [glyph for index, glyph in enumerate(glyphs) if index not in again]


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
