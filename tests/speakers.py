"""Simulated reviewers and raters: what people do to a sheet before they send it back."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from openpyxl import load_workbook


def rows_of(path):
    headings, *rows = load_workbook(path).worksheets[0].iter_rows(values_only=True)
    return [{heading: cell or "" for heading, cell in zip(headings, row, strict=True)} for row in rows]


@contextmanager
def filling(sheet, returned):
    """Yield the rows to change, reorder or delete, and save the outcome as `returned`."""
    rows = rows_of(sheet)
    yield rows
    book = load_workbook(sheet)
    for cells, row in zip(book.active.iter_rows(min_row=2), rows, strict=False):
        for cell, value in zip(cells, row.values(), strict=True):
            cell.value = None if value == "" else value
            if isinstance(cell.value, str):
                cell.data_type = "s"
    book.active.delete_rows(len(rows) + 2, book.active.max_row)
    returned.parent.mkdir(parents=True, exist_ok=True)
    book.save(returned)


def through_libreoffice(path, folder, form="xlsx"):
    """Open the file in LibreOffice and save it in `folder`."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile = f"-env:UserInstallation={(path.parent / '.libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / f"{path.stem}.{form.partition(':')[0]}"
