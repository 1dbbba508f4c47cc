"""Find a page's columns and put its lines in reading order."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, groupby

from parlata.sources.pdf.lines import is_right_to_left, join_drop_caps, rows_of, whole_lines
from parlata.sources.pdf.page import Column, Line, Page

Room = tuple[float, float]
_WIDE = 5  # Ems. A narrower piece, such as a list's label, is no sign of a column.
_SURE = 3  # Lines side by side that prove a gutter.
_OVERFULL = 3  # Ems by which a line may stick out of its column.


def find_columns(pages: list[Page]) -> list[Column]:
    for page in pages:
        join_drop_caps(page)
    # A gutter that other pages prove needs less proof on this one.
    proven = Counter(round(x) for page in pages if (x := _gutter(rows_of(page.lines), set())))
    usual = {x + shift for x, count in proven.items() if count > 1 for shift in (-1, 0, 1)}
    # Text may be taken to reach as near to one edge of the page as the fuller pages come to either.
    edges = {x: min(min(y.left, x.width - y.right) for y in x.lines) for x in pages if x.lines}
    nearest = sorted(edges.values())[len(edges) // 5] if edges else 0
    columns = []
    for page, own_edge in edges.items():
        edge = min(own_edge, nearest)
        for pieces, room in _divide(page.lines, (edge, page.width - edge), usual):
            columns.append(Column(page, whole_lines(pieces), room))
    return columns


def _divide(pieces: list[Line], room: Room, usual: set[int]) -> Iterator[tuple[list[Line], Room]]:
    rows = rows_of(pieces)
    gutter = _gutter(rows, usual) or _unused_gutter(pieces, room, usual)
    if gutter is None or not all(_halves(pieces, gutter)):
        yield pieces, room
        return

    def is_divided(band: list[Line]) -> bool:
        if round(gutter) in usual:
            return _side_by_side(band, gutter) > 0 or _unused_gutter(band, room, usual) is not None
        return _side_by_side(band, gutter) > 1

    for divided, bands in groupby(_bands(rows, gutter), is_divided):
        part = [piece for band in bands for piece in band]
        left, right = _halves(part, gutter)
        if divided and left and right:
            between = 0.02 * (room[1] - room[0])
            halves = [(left, (room[0], gutter - between)), (right, (gutter, room[1]))]
            for half, own in halves[::-1] if is_right_to_left(left) and is_right_to_left(right) else halves:
                yield from _divide(half, own, usual)
        elif len(part) < len(pieces):
            yield from _divide(part, room, usual)
        else:
            yield part, room


def _is_wide(piece: Line) -> bool:
    return piece.width > _WIDE * piece.size


def _is_left(piece: Line, x: float) -> bool:
    return piece.left + piece.right < 2 * x


def _halves(pieces: list[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    """A number in the gutter goes with the nearer column."""
    ends = (piece.right for piece in pieces if piece.text[0].isalpha() and len(piece.text) > 3)
    edge = max((end for end in ends if end <= gutter), default=gutter)

    def is_left(piece: Line) -> bool:
        in_gutter = edge <= piece.left and not piece.text.isalpha()
        return _is_left(piece, (edge + gutter) / 2 if in_gutter else gutter)

    return list(filter(is_left, pieces)), list(filterfalse(is_left, pieces))


def _gutter(rows: list[list[Line]], usual: set[int]) -> float | None:
    """The x, just left of a column, with the most lines side by side across it."""
    wide = [piece for row in rows for piece in row if _is_wide(piece)]
    first_end = min((piece.right for piece in wide), default=0)
    starts = Counter(int(piece.left) - 0.75 for piece in wide if piece.left > first_end)
    best, most = None, 0
    for x in sorted(starts):
        counts = [_side_by_side(band, x) for band in _bands(rows, x)]
        # Two lines are proof enough if they start level: a gap in a loose line seldom has another under it.
        least = 1 if round(x) in usual else 2 if starts[x] > 1 else _SURE
        if max(counts) >= least and sum(counts) > most:
            best, most = x, sum(counts)
    return best


def _unused_gutter(pieces: list[Line], room: Room, usual: set[int]) -> float | None:
    """A usual one that has text on both sides, but none side by side: at the end of a chapter, say."""
    starts = (x for piece in pieces if round(x := int(piece.left) - 0.75) in usual and x > room[0] + 1)
    for x in starts:
        has_left = any(_is_wide(piece) and piece.right <= x for piece in pieces)
        if has_left and not any(piece.left < x < piece.right for piece in pieces):
            return x
    return None


def _crosses(piece: Line, x: float) -> bool:
    """An overfull line only sticks into the gutter."""
    return piece.left < x < piece.right and piece.right - x > min(_OVERFULL * piece.size, piece.width / 6)


def _bands(rows: list[list[Line]], x: float) -> list[list[Line]]:
    """Runs of rows, from the top, that in turn cross `x` and do not."""
    crossing = [any(_crosses(y, x) for y in row) or _heads_all(rows, n) for n, row in enumerate(rows)]
    runs = groupby(zip(rows, crossing, strict=True), lambda found: found[1])
    return [[piece for row, _ in run for piece in row] for _, run in runs]


def _heads_all(rows: list[list[Line]], index: int) -> bool:
    """A short heading spans the columns too, if they all leave room for it."""
    if len(rows[index]) > 1 or not 0 < index < len(rows) - 1:
        return False
    above, title, below = (row[0] for row in rows[index - 1 : index + 2])
    stands_out = title.size > 1.15 * below.size or title.face.bold > below.face.bold
    gaps = title.baseline - above.baseline, below.baseline - title.baseline
    return stands_out and gaps[0] > 1.8 * below.size and gaps[1] > 1.1 * below.size


def _side_by_side(band: list[Line], x: float) -> int:
    if any(_crosses(piece, x) for piece in band):
        return 0
    wide = list(filter(_is_wide, band))
    left = [piece.baseline for piece in wide if piece.right <= x]
    level = sum(any(abs(y - p.baseline) < 1.2 * p.size for y in left) for p in wide if p.left >= x)
    overfull = sum(piece.left < x < piece.right for piece in band)
    return level if 3 * overfull < level else 0
