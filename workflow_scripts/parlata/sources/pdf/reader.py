"""Read a PDF's running text, or say why it cannot be read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from parlata.io.notes import Notes
from parlata.runtime.progress import progress
from parlata.sources.pdf.columns import find_columns
from parlata.sources.pdf.contents import is_contents
from parlata.sources.pdf.furniture import remove_furniture, remove_line_numbers
from parlata.sources.pdf.glyphs import read_page
from parlata.sources.pdf.page import Page, Passage, usual_style
from parlata.sources.pdf.passages import find_passages
from parlata.sources.pdf.scans import page_faults


class UnreadableError(Exception):
    """One file is left out and the others go on. The message is a cause, such as "encrypted"."""


@contextmanager
def left_out_if_unreadable(path: Path, notes: Notes) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        notes.count("files", str(error))
        notes.warnings.append(f"{path} was left out: {error}.")
    else:
        notes.count("files", "read")


def is_pdf(path: Path) -> bool:
    """A download's name need not have an extension."""
    with path.open("rb") as file:
        return path.suffix.lower() == ".pdf" or file.read(5) == b"%PDF-"


def read_passages(path: Path, languages: Sequence[str], notes: Notes) -> list[Passage]:
    """The running text in reading order. Everything else is counted in `notes`."""
    pages = _sound_pages(path, languages, notes)
    style = usual_style(line for page in pages for line in page.lines)
    remove_furniture(pages, style.size, notes)
    for page in pages:
        if is_contents(page):
            notes.count("lines", "contents", len(page.lines))
            page.lines = []
        remove_line_numbers(page, notes)
    passages = [passage for column in find_columns(pages) for passage in find_passages(column, style, notes)]
    if not passages:
        raise UnreadableError("no running text")
    return passages


def _sound_pages(path: Path, languages: Sequence[str], notes: Notes) -> list[Page]:
    """All pages, with those that cannot be trusted emptied."""
    pages = _all_pages(path, notes)
    faults = page_faults(pages, languages)
    for page in pages:
        notes.count("pages", faults.get(page, "read" if page.lines else "blank"))
        if page in faults:
            page.lines = []
    causes = Counter(faults.values())
    if not any(page.lines for page in pages):
        raise UnreadableError(causes.most_common(1)[0][0] if causes else "no text")
    notes.warnings += [
        f"{path}: {n} of {len(pages)} pages were left out: {why}." for why, n in causes.items()
    ]
    if unmapped := sum(page.unmapped for page in pages if page.lines):
        notes.count("glyphs", "no known letter", unmapped)
    return pages


def _all_pages(path: Path, notes: Notes) -> list[Page]:
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        with pymupdf.open(path, filetype="pdf") as document:
            if document.needs_pass:
                raise UnreadableError("encrypted with a password")
            if not document.is_pdf or not document.page_count:
                raise UnreadableError("broken, or not a PDF")
            if document.is_repaired:
                notes.warnings.append(f"{path} is damaged and was repaired; some of its text may be missing.")
            return [
                read_page(page, notes) for page in progress(document, f"Reading {path.name}", unit=" pages")
            ]
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError("broken, or not a PDF") from error
