"""Group glyphs into words, and words into pieces of lines that cross no gutter."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from statistics import median

import regex

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.bidi import RIGHT_TO_LEFT, direction
from parlata.sources.pdf.device import Glyph
from parlata.sources.pdf.glyphs import Row
from parlata.sources.pdf.page import Line, Word
from parlata.text.tidy import tidy

# Gaps in ems: the least that shows a space glyph to be real, and the least that stands for a missing one.
_REAL_SPACE, _IMPLIED_SPACE = 0.06, 0.15
# The least gap that may be a gutter, and the most that is surely a word space.
_NARROWEST_GUTTER, _WIDEST_SPACE = 0.4, 0.9
_LOOSEST = 4
# Word processors draw bullets from symbol fonts.
_BULLET = regex.compile(r"[\uf000-\uf0ff]")
_PRIVATE = regex.compile(r"\p{Co}")
_ONE_WAY = ({"R"}, {"L"}, {"D"})
_SHAPED = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc]+")  # Ligatures, and the joining forms of Arabic.
# Dingbats, pilcrows, an editor's corner marks, and the strokes that stretch Arabic words.
_ORNAMENT = regex.compile(r"[¶\u0640\u2300-\u23ff\u2500-\u27bf\u2e00-\u2e0d\u200e\u200f\u202a-\u202e]")


def find_pieces(rows: list[Row]) -> list[Line]:
    gaps = list(map(_gaps, rows))
    edges = _column_edges(rows, gaps)
    pieces = (piece for row, own in zip(rows, gaps, strict=True) for piece in _pieces(row, own, edges))
    return [Line(words) for piece in pieces if (words := _words(piece))]


def _gaps(row: Row) -> list[float]:
    """Before each glyph, in ems. This also settles which glyphs truly follow a space."""
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(row)]
    # Letter-spaced words have gaps between all their letters.
    tracking = max(0, median(gaps)) if len(gaps) > 5 else 0
    gaps = [0, *(gap - tracking for gap in gaps)]
    # With no space glyphs to say otherwise, the spaces of a tight line are the gaps that it has most of.
    spaces = [] if any(glyph.spaced for glyph in row) else [gap for gap in gaps if gap > _REAL_SPACE]
    implied = min(_IMPLIED_SPACE, 0.65 * median(spaces)) if len(spaces) > 2 else _IMPLIED_SPACE
    for glyph, gap in zip(row, gaps, strict=True):
        glyph.spaced = gap > (_REAL_SPACE if glyph.spaced else implied)
    return gaps


def _column_edges(rows: list[Row], gaps: list[list[float]]) -> list[float]:
    """Where words start on most of the rows that reach there. A gutter can be as narrow as a word space."""
    starts = Counter(round(row[0].left, 1) for row in rows)
    for row, own in zip(rows, gaps, strict=True):
        starts.update(round(x.left, 1) for x, gap in zip(row, own, strict=True) if gap > _NARROWEST_GUTTER)
    return [
        x
        for x, count in starts.items()
        if count > 2 and 2 * count > sum(row[0].left - 0.2 < x < row[-1].right for row in rows)
    ]


def _pieces(row: Row, gaps: list[float], edges: list[float]) -> Iterator[Row]:
    spaces = [gap for glyph, gap in zip(row, gaps, strict=True) if glyph.spaced]
    # A loose justified line has wide spaces, but they are all alike.
    is_loose = len(spaces) > 1 and max(spaces) < min(1.1 * min(spaces), _LOOSEST)
    # In a tight line, a narrower gap stands out.
    usual = median(spaces) if len(spaces) > 3 else _WIDEST_SPACE
    widest = _LOOSEST if is_loose else min(_WIDEST_SPACE, max(2.5 * usual, 0.7))
    start = 0
    for index, gap in enumerate(gaps):
        if abs(gap) > widest or (gap > _NARROWEST_GUTTER and _opens_column(row[index], gap, row, edges)):
            yield row[start:index]
            start = index
    yield row[start:]


def _opens_column(glyph: Glyph, gap: float, row: Row, edges: list[float]) -> bool:
    # On a typewriter's grid, single spaces line up by chance.
    one_space = abs(gap * glyph.size - (glyph.right - glyph.left)) < 0.05
    return any(abs(glyph.left - x) < 0.3 for x in edges) and not (one_space and _has_one_width(row))


def _words(piece: Row) -> list[Word]:
    has_right_to_left = RIGHT_TO_LEFT.search("".join([glyph.text for glyph in piece]))
    groups = [piece[:1]]
    for before, glyph in pairwise(piece):
        # Signs are words of their own where their order depends on the line's direction.
        turns = has_right_to_left and {direction(before.text[0]), direction(glyph.text[0])} not in _ONE_WAY
        if glyph.spaced or turns or glyph.size != before.size or glyph.face.font != before.face.font:
            groups.append([])
        groups[-1].append(glyph)
    monospaced = _has_one_width(piece)
    words, spaced = [], False
    for group in groups:
        first = group[0]
        texts = [glyph.text for glyph in group]
        text = _printed("".join(texts[::-1] if direction(first.text[0]) == "R" else texts))
        spaced |= first.spaced
        if text:
            face = first.face._replace(monospaced=True) if monospaced else first.face
            words.append(Word(text, first.left, group[-1].right, first.baseline, first.size, face, spaced))
            spaced = False
    return words


@lru_cache(1 << 16)
def _printed(text: str) -> str:
    if _BULLET.fullmatch(text):
        return "•"
    text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]).replace(" ", ""), text)
    return tidy(_ORNAMENT.sub("", _PRIVATE.sub(UNKNOWN, text)))


def _has_one_width(glyphs: Row) -> bool:
    """Whether narrow letters take as much room as others."""
    widths = {glyph.text: glyph.right - glyph.left for glyph in glyphs[:20] if "a" <= glyph.text <= "z"}
    narrow = sum(letter in "fijlrt" for letter in widths)
    return 0 < narrow < len(widths) > 2 and max(widths.values()) - min(widths.values()) < 0.05
