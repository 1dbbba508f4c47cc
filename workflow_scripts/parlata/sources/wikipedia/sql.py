"""Read a table from a MediaWiki SQL dump."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.errors import ParlataError
from parlata.sources.wikipedia.compressed import open_bytes

_VALUE = re.compile(rb"'(?:[^'\\]++|\\.|'')*+'|[\w.+-]++", re.DOTALL)
_ROW = re.compile(rb"\s*\(((?:'(?:[^'\\]++|\\.)*+'|[^'()]++)*+)\)\s*([,;])", re.DOTALL)
_INSERT = re.compile(rb"INSERT INTO `\w+`(?: \([^)]*\))? VALUES")
_ESCAPE = re.compile(rb"\\(.)|''", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"0": b"\0", b"Z": b"\x1a", None: b"'"}


def read_rows(path: Path, wanted: Sequence[str]) -> Iterator[list[bytes]]:
    """The `wanted` columns of each row, as bytes: MediaWiki's tables can hold invalid UTF-8."""
    with open_bytes(path) as file:
        lines = enumerate(file, start=1)
        columns = _columns(lines)
        if missing := [name for name in wanted if name not in columns]:
            raise ParlataError(f"{path} is not the SQL dump of a table with the column {missing[0]}.")
        places = [columns.index(name) for name in wanted]
        for number, row in _rows(lines, path):
            values = _VALUE.findall(row)
            if len(values) != len(columns):
                raise ParlataError(f"{path}, line {number}: {len(values)} values for {len(columns)} columns.")
            yield [_unquoted(values[place]) for place in places]


def _columns(lines: Iterator[tuple[int, bytes]]) -> list[str]:
    statement = b""
    for _, line in lines:
        if statement or line.startswith(b"CREATE TABLE"):
            statement += line
            if line.rstrip().endswith(b";"):
                break
    # A column's name is followed by its type; in a key it is followed by a comma or a bracket.
    return [name.decode() for name in re.findall(rb"[(,]\s*`(\w+)` +\w", statement)]


def _rows(lines: Iterator[tuple[int, bytes]], path: Path) -> Iterator[tuple[int, bytes]]:
    """Rows follow `VALUES` on the same line or, from newer servers, on a line each."""
    inserting = keys_disabled = False
    for number, line in lines:
        position = 0
        if not inserting:
            if insert := _INSERT.match(line):
                inserting, position = True, insert.end()
            elif b"INSERT".startswith(line[:6]):
                inserting = True  # With no row to be found, which is reported below.
            elif line.startswith(b"/*!40000 ALTER TABLE"):
                keys_disabled = b"DISABLE KEYS" in line
        while inserting and (row := _ROW.match(line, position)):
            yield number, row[1]
            inserting, position = row[2] == b",", row.end()
        if inserting and line[position:].strip():
            raise ParlataError(f"{path}, line {number}: a row is cut off or damaged. Download it again.")
    if inserting or keys_disabled:
        raise ParlataError(f"{path} is truncated: it ends among its rows. Download it again.")


def _unquoted(value: bytes) -> bytes:
    if not value.startswith(b"'"):
        return value
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), value[1:-1])
