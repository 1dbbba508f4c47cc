"""Two texts on one subject, and all that is known of how their sentences compare."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh64_intdigest

from parlata.align.grams import Matrix
from parlata.align.mining.projection import Projection
from parlata.text.keys import template
from parlata.text.sentences import join_sentences

# The encoder's cosine rises by about this much with each unit of surface similarity.
_EXPECTED_RISE = 0.33


class Sentence(NamedTuple):
    text: int
    side: int
    place: int


class Comparable:
    """Matrices have a row for each of our sentences and a column for each of the partner's."""

    # How much wider the margins of false matches spread than those of their decoys.
    false_spread: ClassVar[float] = 1
    is_passage: ClassVar[bool] = True  # Whether the sentences follow each other as they were written.

    def __init__(self, ours: Sequence[str], theirs: Sequence[str]) -> None:
        self.sentences = list(ours), list(theirs)
        self._joined: tuple[list[int], list[int]] = [], []  # The places of sentences that were two.
        self.templates = _templates(ours)
        self.surface: Matrix = np.zeros((len(ours), len(theirs)), np.float32)
        self.embedded: tuple[list[int], list[int]] = [], []
        self._cosines: Matrix = np.empty((0, 0), np.float32)

    def pair(self, row: int, column: int) -> tuple[str, str]:
        return self.sentences[0][row], self.sentences[1][column]

    def join(self, side: int, first: int) -> None:
        """Make one sentence of this and the next. The surface must then be compared anew."""
        sentences, joined = self.sentences[side], self._joined[side]
        sentences[first : first + 2] = [join_sentences(sentences[first : first + 2])]
        joined[:] = [*(place - (place > first) for place in joined), first]
        self.templates = _templates(self.sentences[0])

    def numbers(self, side: int, place: int) -> str:
        """Where a sentence stood before any were joined, counting from 1: `3`, or `3-4`."""
        first = 1 + place + sum(joined < place for joined in self._joined[side])
        return f"{first}-{first + 1}" if place in self._joined[side] else str(first)

    def update_cosines(self, projection: Projection) -> None:
        """Compare all sentences that are listed in `embedded`."""
        ours, theirs = ([self.sentences[side][place] for place in self.embedded[side]] for side in (0, 1))
        self._cosines = projection.cosines(ours, theirs)

    def surprises(self) -> Matrix:
        """For the embedded sentences: the part of the cosine that their surface does not account for."""
        return self._cosines - _EXPECTED_RISE * self.surface[np.ix_(*self.embedded)]

    def similarity(self, usual_surprise: float) -> Matrix:
        """The surface, corrected by the encoder where it was asked. Both kinds of cell share one scale."""
        similarity = self.surface.copy()
        similarity[np.ix_(*self.embedded)] += self.surprises() - usual_surprise
        return similarity

    def allowed(self, margins: Matrix) -> Matrix:
        """The margins, with minus infinity for sentences that may not be paired."""
        return margins


class Rows(Comparable):
    """Rows of a table: a sentence can pair only with the one beside it, and the others are its rivals."""

    # Another miner chose each false row as the best of a whole corpus; a decoy is the best of a few.
    false_spread = 2
    is_passage = False

    def allowed(self, margins: Matrix) -> Matrix:
        return np.where(np.eye(len(margins), dtype=bool), margins, -np.inf)


def _templates(sentences: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([xxh64_intdigest(template(sentence).encode()) for sentence in sentences], np.uint64)
