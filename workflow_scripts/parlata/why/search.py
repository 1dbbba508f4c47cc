"""Find a loosely typed fragment in files of any size, with no index and in constant memory.

Folding every line in Python would take half a minute for a million pairs. So NumPy turns each block of a
file into a skeleton, with one byte for each letter or digit, and the skeleton is searched for pieces
of the fragment, of which a typo leaves some whole. Only the best lines are parsed and compared.
"""

import unicodedata
from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, MatchKind
from rapidfuzz import fuzz

from parlata.text.keys import folded
from parlata.text.tidy import tidy

# Likenesses are percentages. A typo leaves a text close.
EXACT, CLOSE = 100.0, 80.0
_FARTHEST, _SLACK = 45, 15  # A window of a skeleton scores less than the text does once it is aligned.
_BLOCK = 1 << 19
_NEAREST_PER_BLOCK = 8
_PIECE, _MOST_PIECES = 6, 10
_DROPPED, _LINE_END, _UNKNOWN = 0, 1, 255


def _byte(point: int) -> int:
    """A hash of the character's folded form."""
    key = folded(chr(point))
    return 2 + sum(map(ord, key)) % (_UNKNOWN - 2) if key else _DROPPED


_ASCII = bytes(_LINE_END if point == ord("\n") else _byte(point) for point in range(0x80)).ljust(256, b"\0")


class Search:
    def __init__(self, fragment: str) -> None:
        self.key = folded(fragment)
        self.best = 0.0  # The likeness of the best text so far.
        self._bytes = np.full(0x110000, _UNKNOWN, np.uint8)
        self._spelled_out: dict[str, str] = {}  # Such as ß, œ and ﬁ.
        self._needle = self._skeleton(unicodedata.normalize("NFKC", tidy(fragment)).encode(errors="ignore"))
        size = len(self._needle)
        count = min(max(size // _PIECE, 3 if size > 11 else 2 if size > 3 else 1), _MOST_PIECES)
        self._cuts = [size * piece // count for piece in range(count + 1)]
        gap = size > _PIECE  # Two letters that changed places must not spoil two pieces.
        self._pieces = BytesAhoCorasick(
            [self._needle[a : b - gap] for a, b in pairwise(self._cuts)],
            matchkind=MatchKind.LeftmostFirst,  # This kind searches with vector instructions.
        )

    def likeness(self, text: str) -> float:
        """How well the fragment fits the text, or the best part of it."""
        key = folded(text)
        if self.key in key:
            return EXACT
        return (fuzz.partial_ratio if len(key) > len(self.key) else fuzz.ratio)(self.key, key)

    def start_in(self, text: str) -> int:
        """Where in the text that part starts."""
        aligned = fuzz.partial_ratio_alignment(self.key, folded(text))
        start = aligned.dest_start if aligned else 0
        return sum(letters <= start for letters in accumulate(len(folded(x)) for x in text))

    def lines(self, path: Path) -> Iterator[str]:
        """The lines that may hold the fragment; until `best` is exact, also those that come near."""
        for block in _blocks(path):
            skeleton = self._skeleton(block)
            places = list(_occurrences(self._needle, skeleton))
            if self.best < EXACT:
                places += self._nearest(skeleton)
            if places:
                lines, ends = (
                    block.split(b"\n"),
                    np.flatnonzero(np.frombuffer(skeleton, np.uint8) == _LINE_END),
                )
                yield from (lines[number].decode() for number in np.unique(ends.searchsorted(places)))

    def _nearest(self, skeleton: bytes) -> list[int]:
        floor, size = max(_FARTHEST, self.best - _SLACK), len(self._needle)
        hits = self._pieces.find_matches_as_indexes(skeleton)
        windows = {max(0, at - self._cuts[piece]): at for piece, at, _ in hits}
        scored = ((fuzz.ratio(self._needle, skeleton[x : x + size]), at) for x, at in windows.items())
        return [at for score, at in nlargest(_NEAREST_PER_BLOCK, scored) if score >= floor]

    def _skeleton(self, block: bytes) -> bytes:
        """ASCII is mapped in one quick pass. Any other character then takes the place of its first byte."""
        raw = np.frombuffer(block, np.uint8)
        places = np.flatnonzero(raw > 0x7F)
        text = raw[places].tobytes().decode()
        points = np.frombuffer(text.encode("utf-32-le"), "<u4")
        for point in np.unique(points[self._bytes[points] == _UNKNOWN]).tolist():
            self._bytes[point] = _byte(point)
            if len(key := folded(chr(point))) > 1 and key.isascii():
                self._spelled_out[chr(point)] = key
        for letter, letters in self._spelled_out.items():
            if letter in text:
                return self._skeleton(block.replace(letter.encode(), letters.encode()))
        mapped = np.frombuffer(bytearray(block).translate(_ASCII), np.uint8)
        mapped[places[raw[places] >= 0xC0]] = self._bytes[points]
        return np.compress(mapped != _DROPPED, mapped).tobytes()


def lines_with(path: Path, text: str) -> Iterator[str]:
    """The lines that hold exactly this text."""
    for block in _blocks(path):
        for at in _occurrences(text.encode(), block):
            yield block[block.rfind(b"\n", 0, at) + 1 : block.find(b"\n", at)].decode()


def _blocks(path: Path) -> Iterator[bytes]:
    """Whole lines. A file that has not been built has none."""
    if path.exists():
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                yield block + file.readline()


def _occurrences(needle: bytes, haystack: bytes) -> Iterator[int]:
    at = -1
    while (at := haystack.find(needle, at + 1)) >= 0:
        yield at
