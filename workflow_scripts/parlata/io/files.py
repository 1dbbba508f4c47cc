"""Reading text and writing files safely."""

import hashlib
import json
import lzma
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO, cast

from xopen import xopen

from parlata.errors import ParlataError

ASIDE = ".part-"
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
DECOMPRESSION_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError)
LONGEST_LINE = 10_000_000  # Characters. A whole Bible has about four million.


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
    except DECOMPRESSION_ERRORS as error:
        raise ParlataError(f"{path} cannot be read: {error}") from error


def read_lines(path: Path) -> Iterator[str]:
    """Lines without their endings. A carriage return or U+2028 inside a line stays inside it."""
    with open_text(path) as file:
        pieces = iter(partial(file.readline, LONGEST_LINE + len("\r\n")), "")
        first = next(pieces, "")
        # A file with no line feed was saved with the old Macintosh line ends.
        lines = (iter if first.endswith("\n") else _split_at_returns)(chain([first], pieces))
        for number, ended in enumerate(lines, start=1):
            if len(line := ended.rstrip("\r\n")) > LONGEST_LINE:
                raise ParlataError(
                    f"{path}, line {number} is longer than the limit of {LONGEST_LINE:,} characters. "
                    "Check that the file is text, and break it into lines."
                )
            yield line


def _split_at_returns(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\r")
        yield from lines
        if len(rest) > LONGEST_LINE:
            break
    if rest:
        yield rest


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ParlataError(f"{path} is damaged or cut short: {error}") from error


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
        _share_weights(aside)
        if aside.is_dir():
            remove(path)
        aside.replace(path)
    finally:
        remove(aside)


def _share_weights(written: Path) -> None:
    """safetensors makes its files readable by their owner alone, whatever the umask."""
    for path in (written, *written.rglob("*")):
        if path.suffix == ".safetensors" and path.stat().st_mode & 0o777 == 0o600:
            os.umask(umask := os.umask(0o077))
            path.chmod(0o666 & ~umask)


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def short_digest(*parts: str) -> str:
    """A 16-character name for these strings, the same on every machine and in every release."""
    return hashlib.blake2b("\x1f".join(parts).encode(), digest_size=8).hexdigest()
