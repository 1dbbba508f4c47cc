"""Find the stretches in which one list of lines runs ahead of the list that translates it.

A line resembles its translation in length and in how its words and numbers begin. Both are turned into
log-odds that two lines translate each other, which add up along a stretch. No encoder is needed.
"""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlata.text.keys import folded_words
from parlata.text.scripts import stretched

Floats = NDArray[np.float64]

MAX_SLIP = 30  # Lines lost or gained at one place.
_CORRELATION = 0.9  # Of the log lengths of translations. FLORES has 0.8 to 0.95.
_BITS = 256
_LIMITS = (-3, 4)  # No one line decides, since a right pair may be free and a wrong one alike.
_MARGIN = 6  # Log-odds asked of a stretch, beyond the best that chance gives among so many.


class Stretch(NamedTuple):
    """Our lines from `start` up to `stop`, each translated by their line that is `offset` further on."""

    start: int
    stop: int
    offset: int


@lru_cache(maxsize=1 << 16)
def _bit(beginning: str) -> int:
    return 1 << zlib.crc32(beginning.encode()) % _BITS


class _Side:
    def __init__(self, lines: Sequence[str]) -> None:
        lengths = np.log([len(stretched(line)) + 5 for line in lines])
        self.filled = np.array([bool(line) for line in lines])
        usual = lengths[self.filled] if self.filled.any() else lengths
        self.lengths = (lengths - usual.mean()) / max(usual.std(), 0.1)
        signatures = (
            sum({_bit(word[:4]) for word in folded_words(line) if len(word) > 3 or word.isdigit()})
            for line in lines
        )
        packed = b"".join(signature.to_bytes(_BITS // 8) for signature in signatures)
        self.words = np.frombuffer(packed, np.uint64).reshape(len(lines), -1)
        self.counts = np.bitwise_count(self.words).sum(axis=1, dtype=np.float64)


class Evidence:
    """For each of our lines, the log-odds that it is translated by their line at an offset."""

    def __init__(self, ours: Sequence[str], theirs: Sequence[str]) -> None:
        self._ours, self._theirs, self.size = _Side(ours), _Side(theirs), len(ours)
        # How many more words translations share than other lines do: none, between two scripts.
        excess = []
        for offset in range(-MAX_SLIP, MAX_SLIP + 1):
            shared, by_chance, most = self._overlap(offset)
            excess.append((shared - by_chance).sum() / max(most.sum(), 1))
        self._common = max(0.0, float(np.median(excess)))
        self._sharing = max(excess) - float(np.median(excess))

    def _lines(self, offset: int) -> tuple[slice, slice]:
        count = max(0, self.size - abs(offset))
        ours, theirs = max(0, -offset), max(0, offset)
        return slice(ours, ours + count), slice(theirs, theirs + count)

    def _overlap(self, offset: int) -> tuple[Floats, Floats, Floats]:
        a, b = self._lines(offset)
        shared = np.bitwise_count(self._ours.words[a] & self._theirs.words[b]) @ np.ones(_BITS // 64)
        ours, theirs = self._ours.counts[a], self._theirs.counts[b]
        return shared, ours * theirs / _BITS, np.minimum(ours, theirs)

    def at(self, offset: int) -> Floats:
        a, b = self._lines(offset)
        x, y, r = self._ours.lengths[a], self._theirs.lengths[b], _CORRELATION
        by_length = (2 * r * x * y - r * r * (x * x + y * y)) / (2 * (1 - r * r)) - math.log(1 - r * r) / 2
        # The shared words are a Poisson count, whose mean is higher in a translation.
        shared, by_chance, most = self._overlap(offset)
        usual, further = by_chance + self._common * most + 0.05, self._sharing * most
        by_words = shared * np.log1p(further / usual) - further
        odds = np.zeros(self.size)
        odds[a] = np.clip(by_length, *_LIMITS) + np.clip(by_words, *_LIMITS)
        odds[a] *= self._ours.filled[a] & self._theirs.filled[b]
        return odds


def find_stretches(ours: Sequence[str], theirs: Sequence[str], offset: int = 0) -> list[Stretch]:
    """Our lines in order, cut where the offset changes. They start out at `offset`."""
    evidence = Evidence(ours, theirs)
    at = lru_cache(maxsize=4 * MAX_SLIP)(evidence.at)
    needed = math.log(len(ours) * MAX_SLIP) + _MARGIN
    found: list[Stretch] = []
    waiting = [Stretch(0, len(ours), offset)]
    while waiting:
        stretch = waiting.pop()
        start, stop, offset = stretch
        best, most = None, needed
        for other in range(offset - MAX_SLIP, offset + MAX_SLIP + 1):
            odds, current = at(other)[start:stop], at(offset)[start:stop]
            first, last, gain = _best_run(odds - current)
            # The lines must match there and not here. Noise matches nowhere, and a repeated list in both.
            if gain > most and odds[first:last].sum() > needed / 2 and current[first:last].sum() < 0:
                best, most = Stretch(start + first, start + last, other), gain
        if best:
            parts = Stretch(best.stop, stop, offset), best, Stretch(start, best.start, offset)
            waiting += [part for part in parts if part.stop > part.start]
        elif found and found[-1].offset == offset:
            found[-1] = found[-1]._replace(stop=stop)
        else:
            found.append(stretch)
    return found


def _best_run(gains: Floats) -> tuple[int, int, float]:
    """The start, stop and sum of the run with the highest sum."""
    totals = np.concatenate(([0.0], gains.cumsum()))
    rises = totals - np.minimum.accumulate(totals)
    stop = int(rises.argmax())
    return int(totals[: stop + 1].argmin()), stop, float(rises[stop])
