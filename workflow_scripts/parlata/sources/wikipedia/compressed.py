"""Open a dump's files, and blame the file for what goes wrong while reading it."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from parlata.errors import ParlataError


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        with xopen(path, "rb", threads=0) as file:
            yield file
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise ParlataError(f"{path} is truncated or damaged ({error}). Download it again.") from error
