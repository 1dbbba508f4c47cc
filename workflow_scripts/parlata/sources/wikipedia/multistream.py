"""Reach the wanted pages of a multistream dump through its index."""

import bz2
import html
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.errors import ParlataError
from parlata.sources.wikipedia.compressed import open_bytes
from parlata.sources.wikipedia.dump import (
    DUMP_END,
    PAGE_END,
    PAGE_START,
    RawPage,
    cut_after_pages,
    normal_title,
)

_READ_BYTES = 1 << 16


class Stream(NamedTuple):
    """One of the dump's bzip2 streams, and the titles wanted from it."""

    path: Path
    offset: int
    titles: set[str]

    def pages(self) -> Iterator[RawPage]:
        """Decompresses no further than the last wanted page."""
        missing = set(self.titles)
        for piece in cut_after_pages(_decompress(self.path, self.offset), self.path):
            page = RawPage(self.path, piece[piece.find(PAGE_START) :])
            if piece.endswith(PAGE_END) and page.title in missing:
                missing.remove(page.title)
                yield page
                if not missing:
                    return
        raise _mismatch(self.path, f"'{min(missing)}' is not at byte {self.offset}")


def find_streams(path: Path, index: Path, titles: Collection[str]) -> list[Stream]:
    """The streams that hold these titles. Checks that dump and index end together."""
    streams: dict[int, Stream] = {}
    offset, title = b"0", ""
    with open_bytes(index) as lines:
        for line in filter(bytes.strip, lines):
            fields = line.split(b":", 2)
            if len(fields) < 3 or not fields[0].isdigit():
                raise ParlataError(f"{index} is not a multistream index, whose lines are offset:id:title.")
            # Wikimedia copies titles into the index with their XML escapes.
            offset, title = fields[0], normal_title(html.unescape(fields[2].decode(errors="replace")))
            if title in titles:
                streams.setdefault(int(offset), Stream(path, int(offset), set())).titles.add(title)
    _check_end(path, int(offset), title)
    return list(streams.values())


def _check_end(path: Path, last_offset: int, last_title: str) -> None:
    """Skipping would otherwise hide a truncated dump or index."""
    with path.open("rb") as file:
        file.seek(last_offset)
        try:
            with bz2.open(file) as tail:
                last_page = rest = b""
                for piece in cut_after_pages(iter(lambda: tail.read(_READ_BYTES), b""), path):
                    last_page, rest = rest, piece
        except (OSError, EOFError) as error:
            raise _mismatch(path, f"byte {last_offset}: {error}") from error
    if not rest.rstrip().endswith(DUMP_END) or RawPage(path, last_page).title != last_title:
        raise _mismatch(path, "the two do not end with the same page")


def _decompress(path: Path, offset: int) -> Iterator[bytes]:
    decompressor = bz2.BZ2Decompressor()
    with path.open("rb") as file:
        file.seek(offset)
        while not decompressor.eof:
            packed = b""
            if decompressor.needs_input and not (packed := file.read(_READ_BYTES)):
                raise _mismatch(path, f"the stream at byte {offset} is cut off")
            try:
                yield decompressor.decompress(packed, _READ_BYTES)
            except OSError as error:
                raise _mismatch(path, f"byte {offset}: {error}") from error


def _mismatch(path: Path, detail: str) -> ParlataError:
    return ParlataError(
        f"{path} does not fit its index ({detail}). One of the two is truncated, they are of different "
        "dates, or the dump is not multistream. Download both again, or leave out 'partner_index'."
    )
