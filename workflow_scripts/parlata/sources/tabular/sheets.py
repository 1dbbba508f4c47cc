"""The cells of a table, whatever its format."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.config.formats import DELIMITED, PLAIN_TEXT, Holds, formats_holding
from parlata.sources.formats.kinds import format_of, reader
from parlata.text.tidy import tidy

Cells = Iterator[tuple[int, list[str]]]  # What a format's reader gives: each row's number and raw cells.


class Row(NamedTuple):
    number: int  # As an editor or a spreadsheet program shows it.
    cells: list[str]


def read_sheets(path: Path, clean: Callable[[str], str] = tidy) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and its rows that are not blank. Other tables are one sheet with no name."""
    kind = format_of(path, (*formats_holding(Holds.ROWS), PLAIN_TEXT))
    for name, rows in reader(DELIMITED if kind is PLAIN_TEXT else kind).read_rows(path):
        cleaned = (Row(number, [clean(cell) for cell in cells]) for number, cells in rows)
        yield name, (row for row in cleaned if any(row.cells))
