"""The aligner: a cheap pass over words and lengths, then the encoder wherever doubt is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parlata.align.encoder import Encoder, Vectors
from parlata.align.monotonic import weights
from parlata.align.monotonic.band import anchors, band_around, sketches
from parlata.align.monotonic.features import described_links
from parlata.align.monotonic.lattice import Lattice
from parlata.align.monotonic.side import Side
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.sources.bitext import Sentence
from parlata.tables import Languages


class Link(NamedTuple):
    ours: range
    theirs: range
    probability: float


@dataclass
class Aligner:
    encoder: Encoder
    embed_words: Callable[[list[str]], Vectors]
    scale: Scale
    languages: Languages

    def align(self, sides: Sequence[Sequence[Sentence]], thresholds: Thresholds) -> list[Link]:
        if not all(sides):
            return []
        ours, theirs = (Side(side, self.embed_words) for side in sides)
        band = band_around(anchors(sketches(ours), sketches(theirs)), len(ours), len(theirs))
        found = [
            (links, sum(weights.FIRST_PASS[name] * value for name, value in features.items()))
            for links, features in described_links(ours, theirs, band, 1.0, None)
        ]
        links, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((links[:, 1], links[:, 0]))
        links, scores = links[order], scores[order]
        lattice, linked = Lattice(links), links[:, 2:].all(axis=1)
        probabilities = lattice.probabilities(scores)
        path = lattice.best_path(linked * (probabilities - thresholds.confidence))
        path = path[linked[path]]
        return [
            Link(range(i, i + a), range(j, j + b), probability)
            for (i, j, a, b), probability in zip(
                links[path].tolist(), probabilities[path].tolist(), strict=True
            )
        ]
