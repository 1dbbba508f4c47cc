"""Bring in another system's translations, and find the test lines that it was trained on."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from parlata.config.formats import PLAIN_TEXT, Holds, format_named, formats_holding
from parlata.corpus.guard import Guard
from parlata.errors import ParlataError
from parlata.evaluate.outside import read_columns, read_outputs
from parlata.io.files import plain_suffix, read_lines, write_lines
from parlata.io.tables import Languages, read_sources, read_versions, write_table
from parlata.runtime.progress import progress
from parlata.sources.formats.kinds import format_of
from parlata.sources.tabular.sheets import read_sheets
from parlata.text.tidy import tidy

_TABLES = formats_holding(Holds.ROWS)


def import_translations(
    file: Path, column: str | None, table: Path, direction: Languages, translations: Path
) -> None:
    sources = read_sources(table, direction)
    if column:
        lines = [cell for _, cell in read_columns(file, [column], sources)[column]]
    elif format_named(file) in _TABLES:
        raise ParlataError(f"{file} is a table. Name the 'column' that holds the translations.")
    else:
        lines = read_outputs(file, table, len(sources))
    write_lines(translations, map(tidy, lines))


def find_seen(trained_on: list[Path], table: Path, direction: Languages, seen: Path) -> None:
    """A line is seen if the leakage guard would have kept any of the text out for either of its sides."""
    for path in trained_on:
        if not any(map(str.strip, _texts(path))):
            raise ParlataError(f"{path} has no text, so every test line would count as unseen.")
    versions = {code: read_versions(table, code) for code in direction}
    found: dict[str, list[str]] = {}
    texts: Iterable[str] = progress(chain.from_iterable(map(_texts, trained_on)), "Searching", unit=" texts")
    # The guard names one line for a text, so the texts that gave one away are tried on the rest.
    while texts:
        guard = Guard(
            (text, code, str(line))
            for code, rows in versions.items()
            for line, row in enumerate(rows, start=1)
            for text in row
            if str(line) not in found
        )
        leaks = {text: leak for text in texts if (leak := guard.leak(text))}
        found |= {leak.set_name: [leak.kind, tidy(text)] for text, leak in leaks.items()}
        texts = list(leaks)
    write_table(
        seen, ("line", "match", "trained_on"), ([line, *found[line]] for line in sorted(found, key=int))
    )


def _texts(path: Path) -> Iterator[str]:
    """Every line of every cell, since any column may have been trained on."""
    # A TSV may have one column, and its commas must not then be taken for separators.
    if format_of(path, (*_TABLES, PLAIN_TEXT)) is PLAIN_TEXT or plain_suffix(path) == ".tsv":
        cells = (cell for line in read_lines(path) for cell in line.split("\t"))
    else:
        cells = (cell for _, rows in read_sheets(path, str) for row in rows for cell in row.cells)
    return (line for cell in cells for line in cell.splitlines())
