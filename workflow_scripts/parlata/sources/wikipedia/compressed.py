"""Open a dump's files, and blame the file for what goes wrong while reading it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from indexed_bzip2 import IndexedBzip2File
from xopen import xopen

from parlata.errors import ParlataError
from parlata.io.files import DECOMPRESSION_ERRORS

# The last two are how indexed_bzip2 reports bad data.
DAMAGE = (*DECOMPRESSION_ERRORS, RuntimeError, ValueError)


def open_bzip2(source: str | BinaryIO) -> BinaryIO:
    """Several times faster than the standard library, and decompression is most of reading a dump."""
    return IndexedBzip2File(source, parallelization=1)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        with open_bzip2(str(path)) if path.suffix == ".bz2" else xopen(path, "rb", threads=0) as file:
            yield file
    except DAMAGE as error:
        raise ParlataError(f"{path} is truncated or damaged ({error}). Download it again.") from error
