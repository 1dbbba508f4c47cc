"""Sheets that people fill in: written so that text stays text, and read however they were rearranged."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from parlata.errors import ParlataError
from parlata.files import written_aside
from parlata.sources.tabular.sheets import read_sheets

ID = "id"
LONGEST_TEXT = 30_000  # A cell holds 32,767 characters.
# What XML forbids, and text that would be read as the escape for it.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# Every row's id opens with its kind of sheet and that kind's format, so a saved CSV has them too.
_ID = re.compile(r"([a-z]+)(\d+)-(\S+)")
_TITLE = "rows"
_MOST_MISTAKES = 10
_STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "aside": {"font": Font(name="Calibri", size=9, color="666666")},
    "answer": {"fill": PatternFill("solid", start_color="FFF9DB")},
    "hidden": {"alignment": Alignment(wrap_text=False)},
    "heading": {"font": Font(name="Calibri", bold=True), "fill": PatternFill("solid", start_color="DDE5F0")},
}
_WRAPPED, _RULED = Alignment(wrap_text=True, vertical="top"), Border(*[Side("thin", color="D0D0D0")] * 4)


class Column(NamedTuple):
    heading: str
    width: int
    style: Literal["text", "aside", "answer", "hidden"] = "text"
    choices: tuple[str, ...] = ()


class Returned(NamedTuple):
    """A row, with its cells under their lower-case headings."""

    place: str
    id: str  # Without its kind and format; empty if the cell holds no id of this kind.
    cells: dict[str, str]


class Unclear(Exception):
    """A row that could be read in more than one way, or in none."""


def numbered(folder: Path, label: str, digest: str) -> str:
    """The name under which this content is in `folder`, or else the next free one: `LABEL.2.DIGEST`."""
    pattern = re.compile(rf"{re.escape(label)}\.(\d+)\.(\w+)")
    numbers = {found[2]: int(found[1]) for path in folder.glob("*") if (found := pattern.match(path.name))}
    return f"{label}.{numbers.get(digest, max(numbers.values(), default=0) + 1)}.{digest}"


def write_sheet(path: Path, columns: Sequence[Column], rows: Iterable[Sequence[str]], guide: str) -> None:
    """A file that is already there stays as it is: someone may have filled it in."""
    print(f"To send: {path}", file=sys.stderr)
    if path.exists():
        return
    book = Workbook()
    sheet, instructions = book.active, book.create_sheet("instructions")
    sheet.title = _TITLE
    for number, row in enumerate(rows, start=2):
        for index, (column, text) in enumerate(zip(columns, row, strict=True), start=1):
            _put(sheet.cell(number, index), text, column.style)
    for index, column in enumerate(columns, start=1):
        _put(sheet.cell(1, index), column.heading, "heading")
        letter = get_column_letter(index)
        sheet.column_dimensions[letter].width = column.width
        sheet.column_dimensions[letter].hidden = column.style == "hidden"
        if column.choices:
            menu = DataValidation("list", formula1=f'"{",".join(column.choices)}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{sheet.max_row}")
            sheet.add_data_validation(menu)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    instructions.column_dimensions["A"].width = 120
    for number, line in enumerate(guide.strip().split("\n"), start=1):
        _put(instructions.cell(number, 1), line, "text" if number > 1 else "heading")
    with written_aside(path) as aside:
        book.save(aside)


def _put(cell: Any, text: str, style: str) -> None:
    """The text format also keeps what is typed later from becoming a date or a formula."""
    if text:
        cell.value = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        cell.data_type, cell.quotePrefix = "s", text[0] in "'=+-@"
    cell.number_format = "@"
    for name, value in ({"alignment": _WRAPPED, "border": _RULED} | _STYLES[style]).items():
        setattr(cell, name, value)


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
            place = f"row {number}" if name in ("", _TITLE) else f"sheet '{name}', row {number}"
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


def refuse(path: Path, mistakes: Sequence[str]) -> None:
    """Name the rows that cannot be understood all at once, so that one round of mending is enough."""
    if mistakes:
        more = [f"and {len(mistakes) - _MOST_MISTAKES} more."] if len(mistakes) > _MOST_MISTAKES else []
        raise ParlataError("\n  ".join([f"{path} needs mending:", *mistakes[:_MOST_MISTAKES], *more]))
