"""Text that is already aligned, in a table or line by line: `parallel` sources and test sets."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from pathlib import Path
from typing import NamedTuple

from parlata.config.texts import Layout
from parlata.errors import ParlataError, suggest
from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, reference_column, write_mono, write_pairs
from parlata.runtime.progress import progress
from parlata.sources.tabular.columns import SAMPLE_ROWS, Columns, ColumnsNotFound, find_columns, parse_number
from parlata.sources.tabular.sheets import Row, read_sheets
from parlata.text.tidy import tidy


class Entry(NamedTuple):
    """A row or line. Each language has a list of versions, of which any may be empty."""

    versions: list[list[str]]
    location: str
    group: str = ""
    score: float | None = None


def read_parallel(
    files: list[Path],
    partner_files: list[Path],
    languages: Languages,
    layout: Layout,
    links: Path,
    mono: Path,
    notes: Path,
) -> None:
    """Each reference makes a pair. A pair with an empty side goes on, for cleaning to reject and list."""
    noted = Notes()
    pairs = (
        Pair(text, partner_text, entry.group, entry.location, entry.score)
        for entry in read_entries(files, partner_files, languages, layout, noted)
        for text, partner_text in product(*(_filled(versions) or [""] for versions in entry.versions))
    )
    write_pairs(links, languages, progress(pairs, f"Reading {files[0].name}", unit=" pairs"))
    write_mono(mono, [])
    noted.write(notes)


def read_test_set(
    files: list[Path],
    partner_files: list[Path],
    languages: Languages,
    layout: Layout,
    table: Path,
    notes: Path,
) -> None:
    """A test set is neither filtered nor deduplicated, so that its scores compare with other people's."""
    noted = Notes()
    pairs, one_sided = [], []
    for entry in read_entries(files, partner_files, languages, layout, noted):
        sides = [_filled(versions) for versions in entry.versions]
        if not all(sides):
            one_sided.append(entry.location)
            continue
        further = {
            reference_column(code, number): text
            for code, texts in zip(languages, sides, strict=True)
            for number, text in enumerate(texts[1:], start=2)
        }
        pairs.append(Pair(sides[0][0], sides[1][0], entry.group, entry.location, entry.score, further))
    if not pairs:
        raise ParlataError(f"{files[0]} has no row with text in both languages.")
    if one_sided:
        noted.warnings.append(f"Left out {len(one_sided)} with an empty side, the first at {one_sided[0]}.")
    write_pairs(
        table, languages, pairs, list(dict.fromkeys(column for pair in pairs for column in pair.extra))
    )
    noted.write(notes)


def _filled(versions: list[str]) -> list[str]:
    return [text for text in versions if text]


def read_entries(
    files: Sequence[Path], partner_files: Sequence[Path], languages: Languages, layout: Layout, notes: Notes
) -> Iterator[Entry]:
    entries = _lines(files, partner_files) if partner_files else _table(files[0], languages, layout, notes)
    for entry in entries:
        has_text = any(map(any, entry.versions))
        notes.count("rows", "read" if has_text else "no_text")
        if has_text:
            yield entry


def _lines(files: Sequence[Path], partner_files: Sequence[Path]) -> Iterator[Entry]:
    paths = [*files, *partner_files]
    filled, totals = zip(*map(_count_lines, paths), strict=True)
    # Blank lines at the ends shift nothing. They do count where they make the files equally long.
    if len(set(filled)) > 1 and len(set(totals)) > 1:
        listed = ", ".join(f"{path} has {count}" for path, count in zip(paths, filled, strict=True))
        raise ParlataError(f"Files that translate each other must be equally long, but {listed} lines.")
    for number, lines in enumerate(zip(*map(read_lines, paths), strict=False), start=1):
        texts = [tidy(line) for line in lines]
        yield Entry([texts[: len(files)], texts[len(files) :]], f"{files[0].name}:{number}")


def _count_lines(path: Path) -> tuple[int, int]:
    """The number of the last line with text, and of the last line."""
    filled = total = 0
    for total, line in enumerate(read_lines(path), start=1):
        if line.strip():
            filled = total
    return filled, total


def _table(path: Path, languages: Languages, layout: Layout, notes: Notes) -> Iterator[Entry]:
    names, refusals = [], []
    for sheet, rows in read_sheets(path):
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
        yield from _rows(chain(sample, rows), columns, where, label, notes, is_text=not sheet)

    if notes.counts["sheets"]["read"]:
        notes.warnings += [f"Left out: {message}" for is_empty, message in refusals if not is_empty]
    elif refusals:
        raise ParlataError(min(refusals)[1])
    else:
        raise ParlataError(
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
