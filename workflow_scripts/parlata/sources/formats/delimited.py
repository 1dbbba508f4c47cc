"""Text separated by tabs, commas, semicolons or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.files import read_lines
from parlata.sources.tabular.sheets import Cells

_SAMPLE_LINES = 200
_MAX_LINES_IN_CELL = 50
_TSV_CELL = r'"(?:[^"\t]|"")*"|[^"\t\n]*'
_QUOTED_TSV_ROW = re.compile(rf"(?:{_TSV_CELL})(?:\t(?:{_TSV_CELL}))*")
_QUOTED_RETURN = re.compile(r'"[^"\t]*\r[^"\t]*"')


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    yield "", _delimited(path)


def _delimited(path: Path) -> Cells:
    separator = separator_of(path)
    if separator in "\t|" and not _uses_quoting(path, separator):
        for number, line in enumerate(read_lines(path), start=1):
            yield number, line.split(separator)
        return
    # Spaces after a closing quote are common in typed files, and strict parsing would refuse them.
    padding = re.compile(rf'(?<=") +(?={re.escape(separator)} *"|$)')
    lines = (padding.sub("", line.replace("\r", " ")) + "\n" for line in read_lines(path))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        advice = 'A cell that opens with " must close with ", and double any " inside it.'
        raise ParlataError(f"{path}, line {start}: {error}. {advice}") from error


def separator_of(path: Path) -> str:
    """The one that gives the most rows the same number of cells. Extensions are often wrong."""
    lines = [line.replace("\r", " ")[:10_000] for line in islice(read_lines(path), _SAMPLE_LINES)]
    # No sentence holds a tab, while any may hold the other separators.
    if 2 * sum("\t" in line.strip() for line in lines) > sum(bool(line.strip()) for line in lines):
        return "\t"

    def regularity(separator: str) -> int:
        quote = None if separator in "\t|" else '"'
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=quote)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    # On a tie the rarer character wins: prose is full of commas.
    return max("\t|;,", key=regularity)


def _uses_quoting(path: Path, separator: str) -> bool:
    """Whether a spreadsheet program quoted this file's cells. In a plain TSV, quotes are text."""
    escapes = False
    kinds: set[tuple[bool, bool]] = set()  # Of cells with letters: whether quoted, whether with a comma.
    row = ""
    for line in read_lines(path):
        row += line.replace(separator, "\t")
        if row.count('"') % 2:
            row += "\n"
            if row.count("\n") > _MAX_LINES_IN_CELL:
                return False
            continue
        if '"' in row and not _QUOTED_TSV_ROW.fullmatch(row):
            return False
        escapes = escapes or '""' in row or "\n" in row or bool(_QUOTED_RETURN.search(row))
        kinds.update((cell[0] == '"', "," in cell) for cell in row.split("\t") if any(map(str.isalpha, cell)))
        row = ""
    # Programs quote either every text cell or just those with a comma.
    all_text = all(quoted for quoted, _ in kinds)
    just_commas = all(quoted == comma for quoted, comma in kinds)
    return not row and (escapes or all_text or just_commas)
