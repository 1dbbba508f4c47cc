"""Open files and archives within limits, so that a small file cannot fill the memory or the disk."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from parlata.errors import ParlataError
from parlata.io.files import DECOMPRESSION_ERRORS, read_lines

MAX_IN_MEMORY = 1_000_000_000  # Bytes of a document that must be read whole.
MAX_MEMBERS = 100_000
# Text packs to a fifth of its size, and the XML of a spreadsheet to a fiftieth.
MAX_EXPANSION = 200
_ALWAYS_ALLOWED = 50_000_000
UNPACKING_ERRORS = (*DECOMPRESSION_ERRORS, zipfile.BadZipFile)


def check_unpacked(path: Path, size: int, members: int = 1, limit: float = float("inf")) -> None:
    """Refuse a file that unpacks to `size` bytes, if no honest file of its size does."""
    if members > MAX_MEMBERS:
        raise ParlataError(f"{path} holds more than {MAX_MEMBERS:,} files, which is the limit.")
    if size > _ALWAYS_ALLOWED and size > MAX_EXPANSION * path.stat().st_size:
        raise ParlataError(f"{path} unpacks to more than {MAX_EXPANSION} times its size, which is the limit.")
    if size > limit:
        raise ParlataError(f"{path} holds more than {limit / 1e6:,.0f} MB, which is the limit. Divide it.")


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, compressed or not."""
    try:
        with xopen(path, "rb", threads=0) as file:
            yield file
    except UNPACKING_ERRORS as error:
        raise ParlataError(f"{path} cannot be read: {error}") from error


def chunks(path: Path, limit: float = float("inf")) -> Iterator[bytes]:
    size = 0
    with open_bytes(path) as file:
        while chunk := file.read(1 << 16):
            size += len(chunk)
            check_unpacked(path, size, limit=limit)
            yield chunk


def read_bytes(path: Path) -> bytes:
    return b"".join(chunks(path, MAX_IN_MEMORY))


def read_whole(path: Path) -> str:
    """UTF-8 text for a parser of markup, which knows only line feeds and plain spaces."""
    for _ in chunks(path, MAX_IN_MEMORY):
        pass
    return "\n".join(read_lines(path)).replace("\r", "\n").replace("\xa0", " ").replace("\0", "")


def read_package(path: Path) -> BytesIO:
    """A document that is a zip file inside."""
    content = BytesIO(read_bytes(path))
    with zipfile.ZipFile(content) as package:
        members = package.infolist()
    check_unpacked(path, sum(member.file_size for member in members), len(members), MAX_IN_MEMORY)
    content.seek(0)
    return content


@contextmanager
def checked_package(path: Path, kind: str, *errors: type[Exception]) -> Iterator[None]:
    """Name the file in whatever error a library meets in it. A parser's errors are SyntaxErrors."""
    errors += (*UNPACKING_ERRORS, LookupError, ValueError, RuntimeError, SyntaxError, TypeError)
    try:
        yield
    except errors as error:
        raise ParlataError(f"{path} is not a whole {kind}, or it has a password ({error}).") from error
