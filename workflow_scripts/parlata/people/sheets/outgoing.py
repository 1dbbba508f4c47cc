"""Write a sheet in which text stays text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.dimensions import RowDimension

from parlata.io.files import written_aside
from parlata.people.sheets import TITLE

LONGEST_TEXT = 30_000  # A cell holds 32,767 characters.
# What XML forbids, and text that would be read as the escape for it.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LINE_HEIGHT, _TALLEST_ROW = 15, 409  # Points.
_LINES_PER_WIDTH = {"text": 1.15, "aside": 0.8}  # Wrapping wastes room, and small type saves it.
_STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "aside": {"font": Font(name="Calibri", size=9, color="666666")},
    "answer": {"fill": PatternFill("solid", start_color="FFF9DB")},
    "hidden": {"alignment": Alignment(wrap_text=False)},
    "heading": {"font": Font(name="Calibri", bold=True), "fill": PatternFill("solid", start_color="DDE5F0")},
}
_MARKED = InlineFont(rFont="Calibri", sz=11, b=True, color="B3261E")
_WRAPPED, _RULED = Alignment(wrap_text=True, vertical="top"), Border(*[Side("thin", color="D0D0D0")] * 4)


class Column(NamedTuple):
    heading: str
    width: int
    style: Literal["text", "aside", "answer", "hidden"] = "text"
    choices: tuple[str, ...] = ()


class Marked(NamedTuple):
    """A text in pieces, of which some stand out."""

    pieces: Sequence[tuple[str, bool]]

    def __str__(self) -> str:
        return "".join(piece for piece, _ in self.pieces)


Content = str | Marked
_GUIDE = Column("", 110)


class _FittedRow(RowDimension):
    """LibreOffice does not fit rows to their text on opening. This height lasts until the row is edited."""

    customHeight = None

    @classmethod
    def set(cls, sheet: Any, number: int, columns: Sequence[Column], row: Sequence[Content]) -> None:
        lines = (
            len(str(text)) * _LINES_PER_WIDTH.get(column.style, 0) / column.width
            for column, text in zip(columns, row, strict=True)
        )
        height = min(_TALLEST_ROW, _LINE_HEIGHT * (1 + int(max(lines))) + 4)
        sheet.row_dimensions[number] = cls(sheet, index=number, ht=height)


def numbered(folder: Path, label: str, digest: str) -> str:
    """The name under which this content is in `folder`, or else the next free one: `LABEL.2.DIGEST`."""
    pattern = re.compile(rf"{re.escape(label)}\.(\d+)\.(\w+)")
    numbers = {found[2]: int(found[1]) for path in folder.glob("*") if (found := pattern.match(path.name))}
    return f"{label}.{numbers.get(digest, max(numbers.values(), default=0) + 1)}.{digest}"


def write_sheet(path: Path, columns: Sequence[Column], rows: Iterable[Sequence[Content]], guide: str) -> None:
    """A file that is already there stays as it is: someone may have filled it in."""
    if path.exists():
        return
    book = Workbook()
    sheet, instructions = book.active, book.create_sheet("instructions")
    sheet.title = TITLE
    for number, row in enumerate(rows, start=2):
        for index, (column, text) in enumerate(zip(columns, row, strict=True), start=1):
            _put(sheet.cell(number, index), text, column.style)
        _FittedRow.set(sheet, number, columns, row)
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
    instructions.column_dimensions["A"].width = _GUIDE.width
    for number, line in enumerate(guide.strip().split("\n"), start=1):
        _put(instructions.cell(number, 1), line, "text" if number > 1 else "heading")
        _FittedRow.set(instructions, number, [_GUIDE], [line])
    with written_aside(path) as aside:
        book.save(aside)


def _put(cell: Any, content: Content, style: str) -> None:
    """The text format also keeps what is typed later from becoming a date or a formula."""
    if text := str(content):
        if isinstance(content, Marked) and any(is_marked for _, is_marked in content.pieces):
            cell.value = CellRichText(
                [
                    TextBlock(_MARKED, _escaped(piece)) if is_marked else _escaped(piece)
                    for piece, is_marked in content.pieces
                ]
            )
        else:
            cell.value = _escaped(text)
        cell.data_type, cell.quotePrefix = "s", text[0] in "'=+-@"
    cell.number_format = "@"
    for name, value in ({"alignment": _WRAPPED, "border": _RULED} | _STYLES[style]).items():
        setattr(cell, name, value)


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
