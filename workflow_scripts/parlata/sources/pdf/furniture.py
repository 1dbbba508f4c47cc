"""Remove what surrounds the text: printer's marks, running heads and page numbers.

They are found by recurring from page to page, wherever on the sheet the text block lies.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median_low

import regex
from rapidfuzz import fuzz

from parlata.sources.pdf.lines import rows_of
from parlata.sources.pdf.page import Line, Page, body_size, lines_of

_FOLIO = regex.compile(r"[-–—\[(|·~• ]*(\d{1,4}|(?=[ivxl])l?x{0,3}(?:i[xv]|v?i{0,3}))[-–—\])|·~• ]*")
_EDGE_NUMBER = regex.compile(r"^\d{1,4}\b(?![.:]\d)|(?<!\d[.:])\b\d{1,4}$")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_DEPTH = 5  # The rows, at each end of a page, that can be furniture.
_NEARBY = 4  # Pages.


@dataclass(eq=False)
class _Row:
    page: Page
    pieces: list[Line]
    alone: bool  # Set apart from the rows above and below it.

    def __post_init__(self) -> None:
        self.baseline = max(self.pieces, key=lambda piece: len(piece.text)).baseline
        self.size = max(piece.size for piece in self.pieces)
        # How far its height may differ from page to page. The sheets of a scan do not lie alike.
        self.play = 0.8 * self.size if self.page.scanned else 1.5
        ordered = sorted(self.pieces, key=lambda piece: piece.left)
        self.wordings = [w for piece in ordered if (w := regex.sub(r"[\d\s]+", "", piece.text))]
        self.is_folio = all(_FOLIO.fullmatch(piece.text) for piece in self.pieces)
        self.numbers = [
            (int(number), bool(_FOLIO.fullmatch(piece.text)))
            for piece in self.pieces
            for number in _EDGE_NUMBER.findall(piece.text.strip("-–—[]()|·~• "))
        ]


def remove_furniture(pages: list[Page]) -> None:
    """Also labels each page with its printed number."""
    _remove_marks(pages)
    logos = Counter(box for page in pages for box in set(page.pictures))
    for page in pages:
        page.pictures = [box for box in page.pictures if logos[box] < max(2, 0.4 * len(pages))]
    if not any(page.lines for page in pages):
        return
    size = body_size(lines_of(pages))
    rows = {page: _rows(page) for page in pages}
    outer = {page: list(dict.fromkeys(own[:_DEPTH] + own[-_DEPTH:])) for page, own in rows.items()}
    running = _running_rows([row for own in outer.values() for row in own], len(pages), size)
    removed = []
    for page, own in rows.items():
        furniture = _outside_text(own, running)
        page.remove("running head or page number", (piece for row in furniture for piece in row.pieces))
        removed.append(furniture)
    _label(pages, removed)


def _outside_text(rows: list[_Row], running: set[_Row]) -> list[_Row]:
    """Furniture lies outside the text and apart from it. A repeated line that does not is a refrain."""
    inner = [index for index, row in enumerate(rows) if row not in running and not row.is_folio]
    if not inner:
        return rows
    steps = [below.baseline - above.baseline for above, below in pairwise(rows)]

    def goes_on(inside: int, outside: int) -> bool:
        if not 0 <= outside < len(rows) or rows[outside].numbers or rows[outside].size != rows[inside].size:
            return False
        return steps[min(inside, outside)] < min(1.1 * median_low(steps), 1.6 * rows[inside].size)

    first, last = inner[0], inner[-1]
    while goes_on(first, first - 1):
        first -= 1
    while goes_on(last, last + 1):
        last += 1
    return rows[:first] + rows[last + 1 :]


def _remove_marks(pages: list[Page]) -> None:
    """Crop marks and ornaments: a few glyphs that stand alone, and are no letters or never move."""

    def place(piece: Line) -> tuple[str, int, int]:
        return piece.text, round(piece.left), round(piece.baseline)

    small = {page: [piece for piece in page.lines if _is_small(piece)] for page in pages}
    recurrences = Counter(place(piece) for own in small.values() for piece in own)
    for page, own in small.items():
        text = [piece for piece in page.lines if not _is_small(piece)]
        marks = [
            piece
            for piece in own
            if (fixed := recurrences[place(piece)] >= max(3, 0.4 * len(pages)))
            or not _LETTER_OR_DIGIT.search(piece.text)
            if (fixed and len(pages) > 10) or not any(_adjoins(piece, other) for other in text)
        ]
        page.remove("ornament or printer's mark", marks)


def _is_small(piece: Line) -> bool:
    return (
        len(set(piece.text)) <= 2 and not any(map(str.isdigit, piece.text)) and piece.width < 4 * piece.size
    )


def _adjoins(mark: Line, text: Line) -> bool:
    near = text.left - 3 * text.size < mark.right and mark.left < text.right + 3 * text.size
    return near and abs(mark.baseline - text.baseline) < 0.5 * text.size


def _rows(page: Page) -> list[_Row]:
    rows = rows_of(page.lines)
    heights = [float("-inf"), *(row[0].baseline for row in rows), float("inf")]
    return [
        _Row(page, row, alone=min(y - above, below - y) > 1.6 * min(piece.size for piece in row))
        for row, above, y, below in zip(rows, heights, heights[1:], heights[2:], strict=False)
    ]


def _running_rows(rows: list[_Row], page_count: int, size: float) -> set[_Row]:
    """Rows at a height where most rows hold the page's number, or words that recur there."""
    rows = sorted(rows, key=lambda row: row.baseline)
    heights = [row.baseline for row in rows]
    by_page = defaultdict(list)
    for row in rows:
        by_page[row.page.index].append(row)
    numbered, recurring = set(), set()
    for row in rows:
        nearby = (row.page.index + step for step in range(-_NEARBY, _NEARBY + 1) if step)
        peers = [x for page in nearby for x in by_page[page] if abs(x.baseline - row.baseline) <= row.play]
        if row.alone and sum(_count_on(row, peer) for peer in peers) >= (2 if page_count > 2 else 1):
            numbered.add(row)
        if row.is_folio or row in numbered or any(_same_words(row, peer) for peer in peers):
            recurring.add(row)
    totals = list(accumulate((row in recurring for row in rows), initial=0))
    running = set()
    for row in rows:
        start = bisect_left(heights, row.baseline - row.play)
        stop = bisect_right(heights, row.baseline + row.play)
        share = (totals[stop] - totals[start]) / (stop - start)
        # Titles also stand at one height, but are large and seldom the same.
        small = row.size < 1.15 * size
        likely = row in numbered or share > (0.5 if row.alone else 0.8)
        if (small and likely) or (row in recurring and share > 0.8):
            running.add(row)
    return running


def _count_on(row: _Row, other: _Row) -> bool:
    step = other.page.index - row.page.index
    return any(theirs - ours == step for ours, _ in row.numbers for theirs, _ in other.numbers)


def _same_words(row: _Row, other: _Row) -> bool:
    """Most of its text, digits aside. OCR may read it a little differently each time."""
    least = 85 if row.page.scanned else 100
    same = (x for x in row.wordings if any(fuzz.ratio(x, y, score_cutoff=least) for y in other.wordings))
    return 2 * sum(map(len, same)) > sum(map(len, row.wordings))


def _label(pages: list[Page], furniture: list[list[_Row]]) -> None:
    """A printed number is believed when nearby pages' numbers agree with it."""
    # A number that stands by itself outweighs one in a printer's slug.
    offsets = [
        {number - index: 1 + bare for row in rows for number, bare in sorted(row.numbers)}
        for index, rows in enumerate(furniture)
    ]
    for index, page in enumerate(pages):
        window = offsets[max(0, index - _NEARBY) : index + _NEARBY + 1]
        weights: Counter[int] = sum(map(Counter, window), Counter())
        agreed = [
            x for x, _ in weights.most_common() if sum(x in own for own in window) >= min(2, len(pages))
        ]
        folios = [
            x[1] for row in furniture[index] for piece in row.pieces if (x := _FOLIO.fullmatch(piece.text))
        ]
        if own := [offset for offset in agreed if offset in offsets[index]]:
            page.label = str(index + own[0])
        elif folios and not page.scanned:
            page.label = folios[0]
        elif agreed and index + agreed[0] > 0:
            page.label = str(index + agreed[0])
