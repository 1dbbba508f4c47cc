"""Text in one language: plain text or JSONL."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from iso639 import is_language

from parlata.errors import ParlataError
from parlata.io.files import plain_suffix, read_lines
from parlata.io.notes import Notes
from parlata.io.tables import MonoText, write_mono
from parlata.text.tidy import tidy

_LINES_PER_TEXT = 1000


def read_monolingual(files: list[Path], language: str, mono: Path, notes: Path) -> None:
    noted = Notes()

    def texts() -> Iterator[MonoText]:
        for path in files:
            for text in (_jsonl if plain_suffix(path) == ".jsonl" else _plain)(path, language):
                outcome = (
                    "empty" if not text.text else "read" if text.language == language else "other_language"
                )
                noted.count("texts", outcome)
                if outcome == "read":
                    yield text

    write_mono(mono, texts())
    noted.write(notes)


def _plain(path: Path, language: str) -> Iterator[MonoText]:
    lines = filter(None, map(tidy, read_lines(path)))
    for number, chunk in enumerate(iter(lambda: list(islice(lines, _LINES_PER_TEXT)), []), start=1):
        yield MonoText(f"{path.name}:{number}", tidy(path.name), language, "\n".join(chunk))


def _jsonl(path: Path, language: str) -> Iterator[MonoText]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (json.JSONDecodeError, RecursionError) as error:
            raise ParlataError(f"{path}, line {number} is not JSON: {error}") from error
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise ParlataError(f"{path}, line {number} is not an object with a 'text' string.")
        text = "\n".join(filter(None, map(tidy, record["text"].split("\n"))))
        title = tidy(str(record.get("title") or path.name))
        # Our own mono.jsonl files hold two languages, named by their codes.
        declared = str(record.get("language") or "")
        found = declared if is_language(declared, "pt3") else language
        yield MonoText(str(record.get("id", f"{path.name}:{number}")), title, found, text)
