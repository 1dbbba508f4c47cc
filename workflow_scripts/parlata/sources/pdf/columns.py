"""Find a page's columns and put its lines in reading order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import regex

from parlata.sources.pdf.page import Column, Line, Page

_INITIAL = regex.compile(r"\p{P}?\p{Lu}\p{M}*['’]?")
_WIDE = 5  # Ems. A narrower piece, such as a list's label, is no sign of a column.
_SURE = 3  # Lines side by side that prove a gutter.


def find_columns(pages: list[Page]) -> list[Column]:
    for page in pages:
        page.lines = _with_drop_caps(page.lines)
    # A gutter that other pages prove needs less proof on this one.
    proven = Counter(round(x) for page in pages if (x := _gutter(page.lines, set())))
    usual = {x + shift for x, count in proven.items() if count > 1 for shift in (-1, 0, 1)}
    return [
        Column(page, _whole_lines(pieces), room)
        for page in pages
        if page.lines
        for pieces, room in _divide(page.lines, page.width - min(line.left for line in page.lines), usual)
    ]


def _with_drop_caps(pieces: list[Line]) -> list[Line]:
    """Give each large initial to the first of the lines that stand beside it."""
    for capital in [piece for piece in pieces if _INITIAL.fullmatch(piece.text)]:
        beside = [
            line
            for line in pieces
            if line.size < capital.size / 1.4
            and -0.3 * capital.size < line.left - capital.right < 1.5 * line.size
            and -0.7 * capital.size < line.baseline - capital.baseline < 0.5 * line.size
        ]
        if beside:
            first = min(beside, key=lambda line: line.baseline)
            # Whether the initial is a word by itself is settled once the vocabulary is known.
            first.text = f"{capital.text} {first.text}"
            first.has_initial = True
            for line in beside:
                line.left = capital.left
            pieces.remove(capital)
    return pieces


def _divide(pieces: list[Line], room: float, usual: set[int]) -> Iterator[tuple[list[Line], float]]:
    gutter = _gutter(pieces, usual)
    if gutter is None:
        yield pieces, room
        return
    needed = 1 if round(gutter) in usual else 2
    for divided, bands in groupby(_bands(pieces, gutter), lambda band: _side_by_side(band, gutter) >= needed):
        rows = [piece for band in bands for piece in band]
        if divided:
            left = [piece for piece in rows if piece.left < gutter]
            right = [piece for piece in rows if piece.left >= gutter]
            yield from _divide(left, gutter - 0.02 * (room - gutter), usual)
            yield from _divide(right, room, usual)
        elif len(rows) < len(pieces):
            yield from _divide(rows, room, usual)
        else:
            yield rows, room


def _gutter(pieces: list[Line], usual: set[int]) -> float | None:
    """The x, just left of a column, with the most lines side by side across it."""
    starts = sorted({int(piece.left) - 0.75 for piece in pieces if piece.width > _WIDE * piece.size})
    first_end = min((piece.right for piece in pieces if piece.width > _WIDE * piece.size), default=0)
    best, most = None, 0.0
    for x in (start for start in starts if start > first_end):
        counts = [_side_by_side(band, x) for band in _bands(pieces, x)]
        if max(counts) >= (1 if round(x) in usual else _SURE) and sum(counts) > most:
            best, most = x, sum(counts)
    return best


def _bands(pieces: list[Line], x: float) -> list[list[Line]]:
    """Runs of rows, from the top, that in turn cross `x` and do not."""
    runs = groupby(_rows(pieces), lambda row: any(piece.left < x < piece.right for piece in row))
    return [[piece for row in rows for piece in row] for _, rows in runs]


def _side_by_side(band: list[Line], x: float) -> int:
    if any(piece.left < x < piece.right for piece in band):
        return 0
    wide = [piece for piece in band if piece.width > _WIDE * piece.size]
    left = [piece.baseline for piece in wide if piece.left < x]
    return sum(any(abs(y - p.baseline) < 1.2 * p.size for y in left) for p in wide if p.left >= x)


def _rows(pieces: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and piece.baseline - rows[-1][0].baseline < 0.65 * min(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _whole_lines(pieces: list[Line]) -> list[Line]:
    """Join the pieces of each row, leaving out the note marks that were drawn on their own."""
    lines = []
    for row in _rows(pieces):
        main = max(row, key=lambda piece: len(piece.text))
        row = sorted((piece for piece in row if not _is_raised_mark(piece, main)), key=lambda p: p.left)
        text, right = row[0].text, row[0].right
        for piece in row[1:]:
            text += " " * (piece.left - right > 0.12 * main.size) + piece.text
            right = max(right, piece.right)
        first = row[0]
        lines.append(
            replace(
                main,
                text=text,
                left=first.left,
                right=right,
                first_word_width=first.first_word_width,
                has_initial=first.has_initial,
                opens_in_bold=first.opens_in_bold,
                bold=all(piece.bold for piece in row if len(piece.text) > 3) and main.bold,
            )
        )
    return lines


def _is_raised_mark(piece: Line, main: Line) -> bool:
    raised = piece.size < 0.85 * main.size and piece.baseline < main.baseline - main.size / 6
    return raised and not any(map(str.isalpha, piece.text))
