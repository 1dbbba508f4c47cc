"""Two texts on one subject, and all that is known of how their sentences compare."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from parlata.align.encoder import Encoder
from parlata.align.grams import Matrix
from parlata.io.tables import Languages
from parlata.text.keys import template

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

    def __init__(self, ours: Sequence[str], theirs: Sequence[str]) -> None:
        self.sentences = ours, theirs
        self.templates = [hash(template(sentence)) for sentence in ours]
        self.surface: Matrix = np.zeros((len(ours), len(theirs)), np.float32)
        self.embedded: tuple[list[int], list[int]] = [], []
        self._cosines: Matrix = np.empty((0, 0), np.float32)

    def pair(self, row: int, column: int) -> tuple[str, str]:
        return self.sentences[0][row], self.sentences[1][column]

    def update_cosines(self, encoder: Encoder, languages: Languages) -> None:
        """Compare all sentences that are listed in `embedded`."""
        ours, theirs = (
            encoder.embed([self.sentences[side][place] for place in self.embedded[side]], languages[side])
            for side in (0, 1)
        )
        self._cosines = ours @ theirs.T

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

    def allowed(self, margins: Matrix) -> Matrix:
        return np.where(np.eye(len(margins), dtype=bool), margins, -np.inf)
