"""Measure what an encoder's cosines mean, so that the aligner needs no figures for any one model."""

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlata.align.encoder import load_encoder
from parlata.errors import ParlataError
from parlata.io.files import write_json
from parlata.io.tables import read_header, read_table

# Low, because translations from a language that the encoder hardly knows are not much higher.
_DEFAULT_THRESHOLD = 0.25


class Scale(NamedTuple):
    """An encoder's mean cosines between languages."""

    unrelated: float
    translated: float

    def cosine_at(self, share: float) -> float:
        """The cosine that lies this share of the way from unrelated to translated."""
        return self.unrelated + share * (self.translated - self.unrelated)

    def excess(self, cosines: NDArray[np.float64], threshold: float | None) -> NDArray[np.float64]:
        """How far each is above the threshold, as a share of that way."""
        threshold = self.cosine_at(_DEFAULT_THRESHOLD) if threshold is None else threshold
        return (cosines - threshold) / (self.translated - self.unrelated)


def measure_scale(encoder: Path, sample: Path, scale: Path, threads: int) -> None:
    """`sample` is a table of the same model-written sentences in several languages."""
    model, rows = load_encoder(encoder, threads), list(read_table(sample))
    vectors = [model.embed([row[code] for row in rows], code) for code in read_header(sample)]
    cosines = np.mean([first @ second.T for first, second in combinations(vectors, 2)], axis=0)
    same = np.eye(len(rows), dtype=bool)
    measured = Scale(float(cosines[~same].mean()), float(cosines[same].mean()))
    if measured.translated <= measured.unrelated:
        raise ParlataError(f"The encoder in {encoder} cannot tell translations from unrelated sentences.")
    write_json(scale, measured._asdict())
