"""The pairs in a table."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from parlata.errors import ParlataError, suggest
from parlata.io.notes import Notes
from parlata.sources.entries import Entry, Request
from parlata.sources.slips import in_step
from parlata.sources.tabular.columns import SAMPLE_ROWS, Columns, ColumnsNotFound, find_columns, parse_number
from parlata.sources.tabular.sheets import Row, read_sheets
from parlata.text.tidy import tidy


def read_table(path: Path, request: Request) -> Iterator[Entry]:
    """The rows of every sheet that has both languages."""
    languages, layout, notes = request.languages, request.layout, request.notes
    names, refusals, found = [], [], False
    for sheet, rows in read_sheets(path, request.clean):
        if layout.sheet is not None and sheet.casefold() != layout.sheet.casefold():
            names.append(sheet)
            continue
        where = f"{path}, sheet '{sheet}'" if sheet else str(path)
        sample = list(islice(rows, SAMPLE_ROWS))
        try:
            columns = find_columns(sample, languages, layout, where)
        except ColumnsNotFound as refusal:
            refusals.append((not sample, str(refusal)))
            continue
        notes.count("sheets", "read")
        label = tidy(f"{path.name}:{sheet}" if sheet else path.name)
        entries = _rows(chain(sample, rows), columns, where, label, notes, is_text=not sheet)
        yield from in_step(entries, request)
        found = True

    if found:
        notes.warnings += [f"Left out: {message}" for is_empty, message in refusals if not is_empty]
    elif refusals:
        raise ColumnsNotFound(min(refusals)[1])
    else:
        raise ColumnsNotFound(
            f"{path} has no sheet '{layout.sheet}'. {suggest(str(layout.sheet), filter(None, names))}"
        )


def _rows(
    rows: Iterator[Row], columns: Columns, where: str, label: str, notes: Notes, is_text: bool
) -> Iterator[Entry]:
    header = columns.header
    width = len(header.cells) if header else 0
    for number, cells in rows:
        if header and (number <= header.number or cells == header.cells):
            notes.count("rows", "title" if number < header.number else "header")
            continue
        if not width and len(cells) > 1:
            width = len(cells)
        if is_text and width and any(cells[width:]):
            cause = "A sentence probably holds the separator, which would shift the columns."
            raise ParlataError(
                f"{where}, line {number}: {len(cells)} cells where {width} were expected. {cause}"
            )
        cell = dict(enumerate(cells))
        versions = [[cell.get(index, "") for index in indices] for indices in columns.texts]
        group, written = (
            "" if index is None else cell.get(index, "") for index in (columns.group, columns.score)
        )
        yield Entry(versions, f"{label}:{number}", group, parse_number(written))
