"""Word parts by number, and how often they were seen and linked."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from parlata.lexicon.parts import PARTS, VIEWS, parts
from parlata.lexicon.spelling import Array


class Vocabulary:
    """One language's words and their parts, numbered as they come. Part 0 stands for any unknown one."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._parts = {"": 0}
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        rows = [[self._parts.setdefault(x, len(self._parts)) for x in parts(word)] for word in self.numbers]
        self.parts = np.array(rows, np.intp).reshape(-1, PARTS)  # A row for each word.
        self._rows = dict(zip(self.numbers, rows, strict=True))
        self.size = len(self._parts)

    def parts_of(self, words: Sequence[str]) -> Array:
        """A row for each word. An unknown word may have known parts."""
        rows = [self._rows.get(word) or [self._parts.get(x, 0) for x in parts(word)] for word in words]
        return np.array(rows, np.intp).reshape(-1, PARTS)


class Counts(NamedTuple):
    met: Any  # A sparse matrix of our parts by theirs: the expected number of links.
    seen: tuple[Array, Array]  # How often each part of each side occurs.
    tokens: float  # Words a side.


def count_links(ours: Array, theirs: Array, beliefs: Array, shape: tuple[int, int]) -> Any:
    """Sum links, given by a row of parts for each end, into a sparse matrix of parts by parts."""
    rows, columns = (
        side[:, view].ravel() for side, view in zip((ours, theirs), np.array(VIEWS).T, strict=True)
    )
    return sparse.csr_array((np.repeat(beliefs, len(VIEWS)), (rows, columns)), shape)
