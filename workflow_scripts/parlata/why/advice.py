"""How to change a text's fate: mostly, the row to add to the table of corrections."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.people.review.table import ACTION, DOCUMENT, DROP, FIX, KEEP, SOURCE
from parlata.people.review.verdicts import BETWEEN_PLACES, NAMED_IN, TABLE
from parlata.people.sheets.folder import TABLE_NAME, correction_tables
from parlata.sources.formats.delimited import separator_of
from parlata.why.fates import End, guard_against
from parlata.why.found import Found

_FROZEN = "Frozen sets never change, so raise split.version too, which draws new ones."


class Project(NamedTuple):
    """As the user named it."""

    folder: Path
    rebuild: str  # The command.


def advice(found: Found, end: End, project: Project) -> Iterator[str]:
    corpora, row, rebuild = found.corpora, found.row, f"`{project.rebuild}`"
    tables = correction_tables(corpora.store, corpora.entry.people.corrections)
    table = tables[0] if tables else Path(corpora.store, f"{TABLE_NAME}.csv")
    read = Path(corpora.folder, "review", "corrections.tsv")
    if any(x.exists() and (not read.exists() or x.stat().st_mtime > read.stat().st_mtime) for x in tables):
        yield f"{table.name} has changed since the last run; {rebuild} applies it."
    places = row.get(NAMED_IN, "").split(BETWEEN_PLACES)
    own = [place for place in places if place.startswith(tuple(f"{x.name}, " for x in tables))]
    frozen = [_FROZEN] if end == End.FROZEN else []
    if end == End.UNBUILT:
        yield f"To see where it ends, run {rebuild}."
    elif end == End.GUARDED:
        yield "No correction lets it into training: it would make the scores too high."
    elif end == End.OUTSIDE:
        yield "Corrections do not reach an outside test set. To change it, edit its file."
    elif end == End.UNPAIRED and not corpora.sources[found.source].partner:
        yield "To keep more of a template, raise the source's max_per_template."
    elif own and (end != End.REJECTED or row["reason"] == TABLE):
        yield f"To undo that, change or delete {' and '.join(own)}, in {project.folder / table.parent}."
        yield from frozen
    elif end == End.REJECTED and (barrier := guard_against(found)):
        yield f"To keep it would not get it into training: {barrier}"
    else:
        cells, aim, remark = _row(found, end)
        new = "" if table.exists() else "a new file, " if table.parent.exists() else "a new folder and file, "
        yield f"To {aim}, add the lines below to {new}{project.folder / table}"
        yield f"and run {rebuild}. {remark}"
        yield from frozen
        yield _written(cells, table)


def _row(found: Found, end: End) -> tuple[dict[str, str], str, str]:
    """The row's cells, what it does, and what else the user must do or could do."""
    source = found.corpora.sources.get(found.source)
    languages = (source and source.languages(found.corpora.lang)) or found.texts
    texts = {code: found.earlier.get(code, "") for code in languages}
    fixes = {f"{FIX} {code}": "" for code in languages}
    if end == End.UNPAIRED:
        lack = "its translation" if any(texts.values()) else "the two texts"
        place = {SOURCE: found.source, DOCUMENT: found.row.get(DOCUMENT, found.document)}
        return {ACTION: KEEP, **texts, **place}, "make a pair of it", f"First fill in {lack}."
    if lacking := [f"First fill in '{FIX} {code}'." for code, text in texts.items() if not text]:
        return {ACTION: FIX, **texts, **fixes}, "complete it", lacking[0]
    action = KEEP if end == End.REJECTED else DROP
    remark = f"To fix it instead, write '{FIX}' for '{action}' and fill in a '{FIX}' column."
    return {ACTION: action, **texts, **fixes}, f"{action} it", remark


def _written(cells: dict[str, str], table: Path) -> str:
    """A header and a row. Tabs are what a spreadsheet takes from the clipboard."""
    separator = "\t"
    if table.suffix.lower() == ".csv":
        separator = separator_of(table) if table.exists() and table.stat().st_size else ","
    # The space keeps a spreadsheet from reading a formula. The table's reader drops it.
    texts = [f" {text}" if text.startswith(tuple("=+-@")) else text for text in cells.values()]
    if separator == "\t":
        return "\n".join(map("\t".join, (cells, texts)))
    csv.writer(lines := io.StringIO(), delimiter=separator, lineterminator="\n").writerows([cells, texts])
    return lines.getvalue().rstrip("\n")
