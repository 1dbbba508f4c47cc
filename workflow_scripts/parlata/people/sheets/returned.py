"""Read a filled sheet, however its rows and columns were rearranged."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.errors import ParlataError
from parlata.people.sheets import ID, TITLE
from parlata.sources.tabular.sheets import read_sheets

# Every row's id opens with its kind of sheet and that kind's format, so a saved CSV has them too.
_ID = re.compile(r"([a-z]+)(\d+)-(\S+)")
_MOST_MISTAKES = 10


class Returned(NamedTuple):
    """A row, with its cells under their lower-case headings."""

    place: str
    id: str  # Without its kind and format; empty if the cell holds no id of this kind.
    cells: dict[str, str]


class Unclear(Exception):
    """A row that could be read in more than one way, or in none."""


def read_returned(path: Path, kind: str, newest: int, needed: Sequence[str]) -> list[Returned]:
    """The rows of every worksheet that has an id column. A sort may have moved the headings down."""
    found = []
    for name, unread in read_sheets(path):
        rows = list(unread)
        header = next((row for row in rows if _is_header(row.cells, needed)), None)
        if header is None:
            continue
        headings = [cell.casefold() for cell in header.cells]
        for number, cells in rows:
            place = f"row {number}" if name in ("", TITLE) else f"sheet '{name}', row {number}"
            by_heading = dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False))
            parts = _ID.fullmatch(by_heading[ID].casefold())
            if parts and parts[1] == kind:
                if int(parts[2]) > newest:
                    raise ParlataError(f"{path} was written by a newer Parlata. Upgrade to read it.")
                found.append(Returned(place, parts[3], by_heading))
            elif number > header.number and not _is_header(cells, needed):
                found.append(Returned(place, "", by_heading))
    if not any(row.id for row in found):
        raise ParlataError(
            f"{path} is not a {kind} sheet, or it has lost its rows or one of the columns "
            f"{', '.join((ID, *needed))}. Put that right, or move the file out of this folder."
        )
    return found


def _is_header(cells: Sequence[str], needed: Sequence[str]) -> bool:
    return {ID, *needed} <= {cell.casefold() for cell in cells}


def refuse(path: Path | str, mistakes: Sequence[str]) -> None:
    """Name the rows that cannot be understood all at once, so that one round of mending is enough."""
    if mistakes:
        more = [f"and {len(mistakes) - _MOST_MISTAKES} more."] if len(mistakes) > _MOST_MISTAKES else []
        raise ParlataError("\n  ".join([f"{path} needs mending:", *mistakes[:_MOST_MISTAKES], *more]))
