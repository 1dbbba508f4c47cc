"""Reading text and writing files safely."""

import hashlib
import json
import lzma
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, TextIO, cast

from xopen import xopen

from parlata.errors import ParlataError

ASIDE = ".part-"
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def plain_suffix(path: Path) -> str:
    """The lower-case extension under any compression: `.tsv` for `Pairs.TSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text, compressed or not; `-` is standard input. Only a line feed ends a line."""
    try:
        with xopen(str(path), "rt", encoding="utf-8-sig", newline="\n", threads=0) as file:
            yield cast(TextIO, file)
    except UnicodeDecodeError as error:
        raise ParlataError(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise ParlataError(f"{path} cannot be read: {error}") from error


def read_lines(path: Path) -> Iterator[str]:
    """Lines without their endings. A carriage return or U+2028 inside a line stays inside it."""
    with open_text(path) as file:
        first = file.readline()
        # A file with no line feed at all was saved with the old Macintosh line ends.
        for line in chain([first], file) if first.endswith("\n") else StringIO(first, newline=None):
            yield line.rstrip("\r\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: Any) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=2)])


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """Yield a name for a new file or folder, which becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f"{ASIDE}{os.getpid()}-{path.name}")
    try:
        yield aside
        if aside.is_dir():
            remove(path)
        aside.replace(path)
    finally:
        remove(aside)


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def short_digest(*parts: str) -> str:
    """A 16-character name for these strings, the same on every machine and in every release."""
    return hashlib.blake2b("\x1f".join(parts).encode(), digest_size=8).hexdigest()
