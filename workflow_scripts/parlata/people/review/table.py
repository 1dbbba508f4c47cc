"""Read the table of corrections, which the user writes. Later releases must read what this one does.

    action,scn,eng,fix scn,fix eng,comment
    keep,Bona sira.,Good evening.
    fix,Bon jomu.,Good day.,Bon jornu.,,misread
    drop,,Printed in Italy.

A row names a pair by its two texts, or by its `id`. With one text, it names every pair that has that
sentence. Other columns are passed over, so rows can be copied from any table of the results.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import Pair, write_table
from parlata.people.review.matching import key_of
from parlata.people.review.verdicts import ACCEPTED, FIXED, REJECTED, TABLE, Verdict, all_verdicts
from parlata.people.sheets import ID
from parlata.people.sheets.returned import Unclear, refuse
from parlata.sources.mending import mended
from parlata.sources.tabular.columns import names_language
from parlata.sources.tabular.sheets import Row, read_sheets
from parlata.text.keys import folded
from parlata.text.tidy import tidy

ACTION, KEEP, DROP, FIX = "action", "keep", "drop", "fix"
SOURCE, DOCUMENT, COMMENT = "source", "document", "comment"
_ACTIONS = {
    **dict.fromkeys((KEEP, "accept", "accepted"), ACCEPTED),
    **dict.fromkeys((DROP, "reject", "rejected", "remove", "delete"), REJECTED),
    **dict.fromkeys((FIX, "fixed"), FIXED),
}
_FIX_WORD = re.compile(r"(?i)(?<![a-z])(fix|fixed|corrected|new)(?![a-z])")
_PAIR_ID = re.compile(r"[0-9a-f]{16}")  # A spreadsheet may have made a number of one.


class _Header(NamedTuple):
    width: int
    columns: dict[str, int]  # By a fixed heading, by a language's code, or by `fix CODE`.
    unread: list[str]


def gather_corrections(
    tables: dict[str, str],
    languages: list[str],
    sources: list[str],
    corrections: Path,
    notes: Path,
    reviews: Path | None = None,
) -> None:
    """The sheets' verdicts, then the rows of `tables`, which gives each file's digest by its path."""
    noted = Notes()
    rows = [row for path in tables for row in read_corrections(Path(path), languages, sources, noted)]
    _refuse_contradictions(rows)
    write_table(corrections, Verdict._fields, [*all_verdicts(reviews), *rows])
    noted.write(notes)


def read_corrections(path: Path, languages: list[str], sources: list[str], noted: Notes) -> list[Verdict]:
    verdicts, mistakes, idle = [], [], []
    for place, header, cells in _rows(path, languages, noted):
        try:
            if verdict := _verdict(header, cells, languages, sources):
                verdicts.append(verdict._replace(sheet=tidy(f"{path.name}, {place}")))
            else:
                idle.append(place)
        except Unclear as mistake:
            mistakes.append(f"{place}: {mistake}")
    refuse(path, mistakes)
    if idle:
        noted.warnings.append(f"{path.name}: rows with no action: {len(idle):,}. The first is {idle[0]}.")
    return verdicts


def _rows(path: Path, languages: list[str], noted: Notes) -> Iterator[tuple[str, _Header, list[str]]]:
    """Each row with its place and the header above it. One that was sorted above the first takes that."""
    sheets = [(name, list(rows)) for name, rows in read_sheets(path, lambda cell: mended(cell, noted))]
    sheets = [(name, rows) for name, rows in sheets if rows]
    bare = [name for name, rows in sheets if not any(map(_is_header, rows))]
    if sheets and len(bare) == len(sheets):
        headings = ", ".join([ACTION, *languages, *(f"{FIX} {code}" for code in languages)])
        raise ParlataError(f"{path} has no header with '{ACTION}'. Give it the headings {headings}.")
    noted.warnings += (
        f"{path.name}: the sheet '{name}' has no '{ACTION}' and was not read." for name in bare
    )
    for name, rows in sheets:
        headers = {row.number: _header(path, row, languages) for row in filter(_is_header, rows)}
        if not headers:
            continue
        if unread := [x for header in headers.values() if ID not in header.columns for x in header.unread]:
            noted.warnings.append(f"{path.name}: these columns were not read: {', '.join(unread)}.")
        header = headers[first := min(headers)]
        for number, cells in rows:
            header = headers.get(number, header)
            is_title = number < first and _ACTIONS.keys().isdisjoint(map(folded, cells))
            if number not in headers and not is_title:
                yield f"sheet '{name}', row {number}" if len(sheets) > 1 else f"row {number}", header, cells


def _is_header(row: Row) -> bool:
    """A pair may be the word 'action' and its translation."""
    cells = set(map(folded, row.cells)) - {""}
    return ACTION in cells and len(cells) > 1 and cells.isdisjoint(_ACTIONS)


def _header(path: Path, row: Row, languages: list[str]) -> _Header:
    columns: dict[str, int] = {}
    unread: list[str] = []
    for index, heading in enumerate(row.cells):
        rest, is_fix = _FIX_WORD.subn(" ", heading)
        if folded(heading) in (ACTION, ID, SOURCE, DOCUMENT, COMMENT):
            name = folded(heading)
        elif codes := [code for code in languages if names_language(heading, code)]:
            name = codes[0]
        elif is_fix and (codes := [code for code in languages if names_language(rest.strip(" _"), code)]):
            name = f"{FIX} {codes[0]}"
        else:
            unread += filter(None, [heading])
            continue
        if columns.setdefault(name, index) != index:
            raise ParlataError(f"{path}, row {row.number}: two columns are headed '{name}'. Rename one.")
    if columns.keys().isdisjoint((ID, *languages)):
        raise ParlataError(
            f"{path}, row {row.number}: no heading names a language. Head the texts {' or '.join(languages)}."
        )
    return _Header(len(row.cells), columns, unread)


def _verdict(header: _Header, cells: list[str], languages: list[str], sources: list[str]) -> Verdict | None:
    row = {name: cells[index] for name, index in header.columns.items() if any(cells[index : index + 1])}
    texts = {code: row[code] for code in languages if code in row}
    fixes = {code: row[name] for code in languages if (name := f"{FIX} {code}") in row}
    action = row.get(ACTION, FIX if fixes else "")
    if not action:
        return None
    if not (verdict := _ACTIONS.get(folded(action))):
        raise Unclear(f"'{action[:40]}' is no action. Write {KEEP}, {DROP} or {FIX}.")
    if any(cells[header.width :]) or (fixes and verdict == REJECTED):
        what = "more cells than the header" if any(cells[header.width :]) else f"both '{DROP}' and a fix"
        raise Unclear(f"it has {what}. If a text holds the separator, put the text in double quotes.")
    id = row[ID].casefold() if _PAIR_ID.fullmatch(row.get(ID, "").casefold()) else ""
    codes = [code for code in languages if code in texts | fixes]
    if len(codes) > 2:
        raise Unclear(f"it has texts in {', '.join(codes)}, but a pair has two languages.")
    if not (texts or id):
        raise Unclear("it names no pair. Give the texts as they are now.")
    if id and len(texts) == 2 and id != Pair(texts[codes[0]], texts[codes[1]]).id:
        if verdict != FIXED or fixes:
            raise Unclear(
                f"its texts are not those of its id. Clear the id, or write '{FIX}' to change them."
            )
        texts, fixes = {}, texts  # It was mended where it stands.
    if verdict == FIXED and not fixes:
        raise Unclear(f"it has no new text. Write that in a column such as '{FIX} {languages[0]}'.")
    if (source := row.get(SOURCE, "")) and source not in sources:
        raise Unclear(f"there is no source '{source}'. Clear the cell, or write {' or '.join(sources)}.")
    sides = [*codes, "", ""][:2]
    about = [id, FIXED if fixes else verdict, source, row.get(DOCUMENT, ""), "", *sides]
    wording = (given.get(code, "") for given in (texts, fixes) for code in sides)
    return Verdict._make([*about, *wording, row.get(COMMENT, ""), "", TABLE, ""])


def _refuse_contradictions(rows: Sequence[Verdict]) -> None:
    """Two rows that name the same thing must not drop it and keep it, nor give one side two fixes."""
    said: dict[object, list[Verdict]] = {}
    mistakes = []
    for row in rows:
        name = (row.language, row.partner, key_of(row.judged)) if any(row.judged) else row.id
        for earlier in said.setdefault(name, []):
            fixes_differ = any(a and b and a != b for a, b in zip(earlier.fixes, row.fixes, strict=True))
            if fixes_differ or (earlier.verdict == REJECTED) != (row.verdict == REJECTED):
                mistakes.append(f"{row.sheet} contradicts {earlier.sheet}. Delete one of the two.")
        said[name].append(row)
    refuse("The table of corrections", mistakes)
