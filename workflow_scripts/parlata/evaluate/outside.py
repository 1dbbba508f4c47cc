"""Translations and sentence scores that were made elsewhere, lined up with a test set's rows."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from parlata.errors import ParlataError, suggest
from parlata.evaluate.metrics import Counts
from parlata.io.files import file_digest, read_lines
from parlata.io.notes import Notes
from parlata.io.tables import read_table
from parlata.sources.tabular.columns import SAMPLE_ROWS, parse_number
from parlata.sources.tabular.sheets import Row, read_sheets
from parlata.text.keys import folded

_DECIMALS = 4  # Learned metrics often run from 0 to 1.


def read_outputs(path: Path, table: Path, size: int) -> list[str]:
    """An empty line is an empty translation, unless it comes after the last."""
    lines = list(read_lines(path))
    if len(lines) < size or any(map(str.strip, lines[size:])):
        raise ParlataError(f"{path} has {len(lines)} lines, but {table} has {size} pairs.")
    return lines[:size]


def read_columns(path: Path, names: Sequence[str], sources: list[str]) -> dict[str, list[tuple[int, str]]]:
    """Those of the named columns that the table has: for each source, its row's number and cell."""
    headings: list[str] = []
    for sheet_name, sheet in read_sheets(path):
        rows = list(sheet)
        for index, header in enumerate(rows[:SAMPLE_ROWS]):
            places = {name: at for name in names for at in _headed(name, header, path)}
            if places:
                if not sheet_name:
                    _refuse_shifted(rows[index:], path)
                body = _in_order(
                    [row for row in rows[index + 1 :] if row.cells != header.cells], sources, path
                )
                return {name: [(row.number, _cell(row, at)) for row in body] for name, at in places.items()}
        headings += next((row.cells for row in rows if sum(map(bool, row.cells)) > 1), [])
    wanted = " or ".join(f"'{name}'" for name in names)
    raise ParlataError(f"{path} has no column {wanted}. {suggest(names[-1], filter(None, headings))}")


def _headed(name: str, header: Row, path: Path) -> list[int]:
    places = [at for at, cell in enumerate(header.cells) if cell.casefold() == name.casefold()]
    if places[1:]:
        raise ParlataError(f"{path}, row {header.number}: {len(places)} columns are headed '{name}'.")
    return places


def _refuse_shifted(rows: list[Row], path: Path) -> None:
    width = len(rows[0].cells)
    for number, cells in rows:
        if any(cells[width:]):
            cause = "A text probably holds the separator."
            raise ParlataError(f"{path}, line {number}: {len(cells)} cells under {width} headings. {cause}")


def _cell(row: Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _in_order(rows: list[Row], sources: list[str], path: Path) -> list[Row]:
    """By the column that holds the sources; with no such column, as they come."""
    keys = list(map(folded, sources))
    known = set(keys)
    width = max((len(row.cells) for row in rows), default=1)
    matches = [sum(folded(_cell(row, at)) in known for row in rows) for at in range(width)]
    if 2 * max(matches) <= min(len(rows), len(sources)):
        if len(rows) != len(sources):
            raise ParlataError(
                f"{path} has {len(rows)} rows for {len(sources)} test lines, and no column of their sources."
            )
        return rows
    by_source: dict[str, deque[Row]] = defaultdict(deque)
    for row in rows:
        by_source[folded(_cell(row, matches.index(max(matches))))].append(row)
    ordered: list[Row] = []
    for key, source in zip(keys, sources, strict=True):
        if not by_source[key]:
            raise ParlataError(f"{path} has no row for line {len(ordered) + 1} of the test set: {source}")
        ordered.append(by_source[key].popleft())
    return ordered


def given_scores(path: Path, systems: list[str], sources: list[str], notes: Notes) -> dict[str, Counts]:
    """From a user's table with a column for each system."""
    found = {}
    for system, cells in read_columns(path, systems, sources).items():
        values = []
        for number, cell in cells:
            if (value := parse_number(cell)) is None:
                raise ParlataError(f"{path}, row {number}: '{cell}' under '{system}' is not a number.")
            values.append(value)
        found[system] = Counts.mean_of(values, f"file:{file_digest(path)[:16]}", _DECIMALS)
    if absent := [system for system in systems if system not in found]:
        notes.warnings.append(f"{path} has no column for {', '.join(absent)}.")
    return found


def computed_scores(path: Path, signature: str) -> dict[str, Counts]:
    """From the COMET worker's table."""
    values = defaultdict(list)
    for row in read_table(path):
        values[row["model"]].append(float(row["score"]))
    return {system: Counts.mean_of(own, signature, _DECIMALS) for system, own in values.items()}
