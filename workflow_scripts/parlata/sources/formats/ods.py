"""OpenDocument spreadsheets, and Excel's old workbooks."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from parlata.io.files import plain_suffix
from parlata.sources.formats.limits import checked_package, read_bytes, read_package
from parlata.sources.tabular.sheets import Cells


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    with checked_package(path, "spreadsheet", CalamineError):
        content = BytesIO(read_bytes(path)) if plain_suffix(path) == ".xls" else read_package(path)
        book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield name, enumerate(([_shown(value) for value in row] for row in rows), start=1)


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
