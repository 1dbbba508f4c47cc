"""Reach the wanted pages of a multistream dump through its index."""

import html
from collections.abc import Collection, Iterator
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from parlata.errors import ParlataError
from parlata.sources.wikipedia.compressed import DAMAGE, open_bytes, open_bzip2
from parlata.sources.wikipedia.dump import MAX_PAGE_BYTES, RawPage, ends_dump, normal_title, split_pages


class Stream(NamedTuple):
    """One of the dump's bzip2 streams, and the titles wanted from it."""

    path: Path
    start: int
    end: int
    titles: set[str]

    def pages(self) -> list[RawPage]:
        found = [page for page in self.content() if isinstance(page, RawPage) and page.title in self.titles]
        if missing := self.titles - {page.title for page in found}:
            raise self.mismatch(f"'{min(missing)}' is not there")
        return found

    def content(self) -> Iterator[RawPage | bytes]:
        if not 0 < self.end - self.start < MAX_PAGE_BYTES:
            raise self.mismatch("no stream starts there")
        with self.path.open("rb") as file:
            file.seek(self.start)
            packed = BytesIO(file.read(self.end - self.start))
        try:
            with open_bzip2(packed) as unpacked:
                yield from split_pages(unpacked, self.path)
        except DAMAGE as error:
            raise self.mismatch(str(error)) from error

    def mismatch(self, detail: str) -> ParlataError:
        return ParlataError(
            f"{self.path} does not fit its index (byte {self.start}: {detail}). One of them is truncated or "
            "damaged, they are of different dates, or the dump is not multistream. Download both again, or "
            "leave out 'partner_index'."
        )


def find_streams(path: Path, index: Path, titles: Collection[str]) -> list[Stream]:
    """The streams that hold these titles."""
    streams = []
    last, listed = Stream(path, 0, 0, set()), [""]
    for offset, entries in groupby(_entries(index), key=lambda entry: entry[0]):
        if last.titles:
            streams.append(last._replace(end=offset))
        listed = [title for _, title in entries]
        last = Stream(path, offset, 0, {title for title in listed if title in titles})
    last = last._replace(end=path.stat().st_size)
    _check_end(last, listed[-1])
    return [*streams, last] if last.titles else streams


def _entries(index: Path) -> Iterator[tuple[int, str]]:
    with open_bytes(index) as lines:
        for line in filter(bytes.strip, lines):
            fields = line.split(b":", 2)
            if len(fields) < 3 or not fields[0].isdigit():
                raise ParlataError(f"{index} is not a multistream index, whose lines are offset:id:title.")
            # Titles can be in the index as they are in the XML, with its escapes.
            yield int(fields[0]), normal_title(html.unescape(fields[2].decode(errors="replace")))


def _check_end(last: Stream, last_title: str) -> None:
    """Skipping would otherwise hide a truncated dump or index."""
    title = ""
    for piece in last.content():
        if isinstance(piece, RawPage):
            title = piece.title
        elif not ends_dump(piece) or title != last_title:
            raise last.mismatch("the two do not end together")
