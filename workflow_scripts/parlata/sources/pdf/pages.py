"""Open a PDF and read its pages, or say why they cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pymupdf

from parlata.io.notes import Notes
from parlata.runtime.progress import progress
from parlata.sources.pdf.page import Page
from parlata.sources.pdf.text_layer import read_page


class UnreadableError(Exception):
    """One file is left out and the others go on. The message is a cause, such as "encrypted"."""


@contextmanager
def open_document(path: Path) -> Iterator[Any]:
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        with pymupdf.open(path, filetype="pdf") as document:
            if document.needs_pass:
                raise UnreadableError("encrypted with a password")
            if not document.is_pdf or not document.page_count:
                raise UnreadableError("broken, or not a PDF")
            yield document
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError("broken, or not a PDF") from error


def read_pages(path: Path, notes: Notes) -> list[Page]:
    with open_document(path) as document:
        if document.is_repaired:
            notes.warnings.append(f"{path} is damaged and was repaired; some of its text may be missing.")
        return [read_page(page) for page in progress(document, f"Reading {path.name}", unit=" pages")]
