"""OpenDocument spreadsheets, and Excel's old workbooks."""

from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook

from parlata.errors import ParlataError
from parlata.io.files import plain_suffix
from parlata.sources.formats.limits import checked_package, read_bytes, read_package
from parlata.sources.formats.xml import XML_OPTIONS
from parlata.sources.tabular.sheets import Cells

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_MAX_CELLS = 10_000_000


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    with checked_package(path, "spreadsheet", CalamineError):
        content = BytesIO(read_bytes(path)) if plain_suffix(path) == ".xls" else _open_document(path)
        book = CalamineWorkbook.from_filelike(content)
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield name, enumerate(([_shown(value) for value in row] for row in rows), start=1)


def _open_document(path: Path) -> BytesIO:
    """A few bytes can ask for a cell to be repeated a million times, and the library would do it."""
    content = read_package(path)
    cells = height = width = rows = 0
    with ZipFile(content) as package, package.open("content.xml") as xml:
        for _, element in etree.iterparse(xml, tag=(f"{_TABLE}table", f"{_TABLE}table-row"), **XML_OPTIONS):
            if element.tag == f"{_TABLE}table":
                cells, height, width, rows = cells + height * width, 0, 0, 0
                continue
            rows += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            ends = accumulate(int(cell.get(f"{_TABLE}number-columns-repeated", 1)) for cell in element)
            for cell, end in zip(element, ends, strict=True):
                if len(cell) or cell.get(_VALUE_TYPE):
                    height, width = rows, max(width, end)
            element.clear()
    if cells > _MAX_CELLS:
        raise ParlataError(f"{path} has more than {_MAX_CELLS:,} cells, which is the limit.")
    content.seek(0)
    return content


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
