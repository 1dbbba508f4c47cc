"""JSON records: one on each line, or all in one array."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parlata.errors import ParlataError
from parlata.io.files import plain_suffix, read_lines
from parlata.sources.formats.kinds import NotForThisSource
from parlata.sources.formats.limits import open_bytes, read_bytes
from parlata.sources.formats.records import Records, as_rows
from parlata.sources.tabular.sheets import Cells


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    yield "", as_rows(path, read_records)


def read_records(path: Path) -> Records:
    # Hugging Face calls its JSONL files `.json` too, so only the content tells.
    with open_bytes(path) as file:
        first = file.readline(1 << 20).removeprefix(b"\xef\xbb\xbf").strip()
    is_whole = first.startswith(b"[") or (plain_suffix(path) == ".json" and first == b"{")
    records: Iterator[tuple[int, Any]]
    if is_whole:
        content = _parsed(read_bytes(path), str(path))
        records = enumerate(content if isinstance(content, list) else [content], start=1)
    else:
        lines = enumerate(read_lines(path), start=1)
        records = ((n, _parsed(line, f"{path}, line {n}")) for n, line in lines if line.strip())
    for number, record in records:
        if not isinstance(record, dict):
            error = NotForThisSource if number == 1 else ParlataError
            raise error(f"{path}, record {number} is not a JSON object.")
        yield number, record


def _parsed(text: str | bytes, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParlataError(f"{where} is not JSON: {error}") from error
