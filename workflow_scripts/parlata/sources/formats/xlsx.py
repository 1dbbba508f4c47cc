"""Excel workbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from parlata.sources.formats.limits import checked_package, read_package
from parlata.sources.tabular.sheets import Cells

_KIND = "XLSX workbook"


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    with checked_package(path, _KIND):
        book = load_workbook(read_package(path), read_only=True, data_only=True)
    for sheet in book.worksheets:
        yield sheet.title, _cells(path, sheet)


def _cells(path: Path, sheet: Any) -> Cells:
    sheet.reset_dimensions()  # Some programs record too few rows, which would cut the sheet short.
    with checked_package(path, _KIND):
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield number, ["" if value is None else unescape(str(value)) for value in values]
