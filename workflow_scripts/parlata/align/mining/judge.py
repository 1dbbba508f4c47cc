"""From the evidence so far to links, each with the probability that it is a translation."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from parlata.align.mining.calibration import Calibration
from parlata.align.mining.comparable import Comparable, Sentence
from parlata.align.mining.margin import decoys, margins, mutual_best, usual_rival

log = logging.getLogger(__name__)


class Link(NamedTuple):
    text: int
    row: int
    column: int
    score: float

    @property
    def ends(self) -> tuple[Sentence, Sentence]:
        return Sentence(self.text, 0, self.row), Sentence(self.text, 1, self.column)


def judge(texts: Sequence[Comparable]) -> list[Link]:
    """Every mutual best match, scored by a calibration that is fitted to them all."""
    embedded_cells = sum(len(text.embedded[0]) * len(text.embedded[1]) for text in texts)
    usual_surprise = sum(float(text.surprises().sum()) for text in texts) / max(embedded_cells, 1)
    rival = usual_rival(text.similarity(usual_surprise) for text in texts)
    links: list[Link] = []
    won, decoyed = [], []
    for index, text in enumerate(texts):
        similarity = text.similarity(usual_surprise)
        margin = margins(similarity, rival)
        rows, columns, margins_won = mutual_best(text.allowed(margin))
        links += (Link(index, int(row), int(column), 0) for row, column in zip(rows, columns, strict=True))
        won.append(margins_won)
        decoyed.append(decoys(similarity, mutual_best(margin), rival)[rows] * text.false_spread)
    link_margins, decoy_margins = (np.concatenate(parts, dtype=float) for parts in (won, decoyed))
    sample = one_of_each_template(links, texts)
    calibration = Calibration.fit(link_margins[sample], decoy_margins[sample])
    log.info("%s", calibration)
    scores = calibration.probability(link_margins).tolist()
    return [link._replace(score=score) for link, score in zip(links, scores, strict=True)]


def one_of_each_template(links: Iterable[Link], texts: Sequence[Comparable]) -> list[int]:
    """Places in `links`. A bot's thousand sentences are one piece of evidence."""
    return list({texts[link.text].templates[link.row]: place for place, link in enumerate(links)}.values())
