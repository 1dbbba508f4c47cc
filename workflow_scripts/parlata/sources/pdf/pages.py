"""Open a PDF and read its pages, or say why they cannot be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pymupdf

from parlata.config.formats import page_images
from parlata.io.notes import Notes
from parlata.runtime.progress import progress
from parlata.sources.pdf.fonts import doubt_legacy_fonts
from parlata.sources.pdf.page import LOSSES, Page, page_ranges
from parlata.sources.pdf.scans import Ocr, recognise_scans
from parlata.sources.pdf.text_layer import read_page


class UnreadableError(Exception):
    """One file is left out and the others go on. The message is a cause, such as "encrypted"."""


@contextmanager
def open_document(path: Path) -> Iterator[Any]:
    """A picture, a TIFF of many, or a folder of pictures opens as a PDF."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    pictures = page_images(path)
    try:
        with _bound(pictures) if pictures else pymupdf.open(path, filetype="pdf") as document:
            if document.needs_pass:
                raise UnreadableError("encrypted with a password")
            if not document.is_pdf or not document.page_count:
                raise UnreadableError("broken, or not a PDF")
            yield document
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError("broken, or not a PDF") from error


def _bound(pictures: list[Path]) -> Any:
    book = pymupdf.open()
    for path in pictures:
        try:
            with pymupdf.open(path) as picture:
                book.insert_pdf(pymupdf.open("pdf", picture.convert_to_pdf()))
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise UnreadableError(f"{path.name} is broken, or not a picture") from error
    return book


def read_pages(path: Path, languages: Sequence[str], ocr: Ocr, notes: Notes) -> list[Page]:
    """From the text layer where that can be trusted, and else by OCR. A page that neither reads is empty."""
    with open_document(path) as document:
        if document.is_repaired:
            notes.warnings.append(f"{path} is damaged and was repaired; some of its text may be missing.")
        pages = [read_page(page) for page in progress(document, f"Reading {path.name}", unit=" pages")]
        doubt_legacy_fonts(pages)
        outcomes = recognise_scans(path, document, pages, languages, ocr)
    lost = {cause: [index for index, own in outcomes.items() if own == cause] for cause in LOSSES}
    notes.counts["pages"].update(outcomes.get(x.index, "read" if x.lines else "blank") for x in pages)
    if not any(page.lines for page in pages):
        raise UnreadableError(next((cause for cause in LOSSES if lost[cause]), "no text"))
    notes.warnings += [
        f"{path}: {len(own)} of {len(pages)} pages were left out ({page_ranges(own)}): {cause}."
        for cause, own in lost.items()
        if own
    ]
    return pages
