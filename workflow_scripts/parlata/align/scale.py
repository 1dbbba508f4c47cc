"""Measure what an encoder's cosines mean, so that the aligner needs no figures for any one model."""

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parlata.align.encoder import load_encoder
from parlata.errors import ParlataError
from parlata.io.files import write_json
from parlata.io.tables import read_header, read_table


class Scale(NamedTuple):
    """An encoder's mean cosines between languages."""

    unrelated: float
    translated: float

    @property
    def spread(self) -> float:
        return self.translated - self.unrelated

    def cosine_at(self, share: float) -> float:
        """The cosine that lies this share of the way from unrelated to translated."""
        return self.unrelated + share * self.spread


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
