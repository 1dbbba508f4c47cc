"""From the evidence so far to links, each with the probability that it is no match by chance."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from parlata.align.grams import Matrix
from parlata.align.mining.calibration import Calibration
from parlata.align.mining.comparable import Comparable, Sentence
from parlata.align.mining.margin import Matches, decoys, margins, mutual_best, usual_rival
from parlata.align.mining.order import Anchors, Order

log = logging.getLogger(__name__)

_ANCHOR = 0.05  # Less likely links say nothing about their neighbours.


class Link(NamedTuple):
    text: int
    row: int
    column: int
    score: float

    @property
    def ends(self) -> tuple[Sentence, Sentence]:
        return Sentence(self.text, 0, self.row), Sentence(self.text, 1, self.column)


class _Search(NamedTuple):
    """One text's mutual best matches, and the margin of each one's decoy."""

    matches: Matches
    decoys: Matrix


class Judge:
    """It searches a text again only when told that its evidence has changed."""

    def __init__(self, texts: Sequence[Comparable]) -> None:
        self._texts = texts
        self.rival = usual_rival(text.surface for text in texts)
        self._usual_surprise = 0.0
        self._searches = [self._search(text) for text in texts]

    def reconsider(self) -> None:
        """Take in the encoder's cosines."""
        embedded = {index: text for index, text in enumerate(self._texts) if all(text.embedded)}
        cells = sum(len(text.embedded[0]) * len(text.embedded[1]) for text in embedded.values())
        surprise = sum(float(text.surprises().sum()) for text in embedded.values())
        self._usual_surprise = surprise / max(cells, 1)
        for index, text in embedded.items():
            self._searches[index] = self._search(text)

    def links(self) -> list[Link]:
        """Every mutual best match, scored by a calibration that is fitted to them all, and by its place."""
        calibration, found = self._calibrate(), [search.matches for search in self._searches]
        ends = np.cumsum([len(matches.rows) for matches in found])
        scores = np.split(calibration.probability(np.concatenate([m.margins for m in found])), ends[:-1])
        anchors = {
            index: Anchors(text.surface.shape, matches.rows[likely], matches.columns[likely], score[likely])
            for index, (text, matches, score) in enumerate(zip(self._texts, found, scores, strict=True))
            if text.is_passage and (likely := score > _ANCHOR).any()
        }
        order = Order.fit(anchors.values())
        log.info("%s; the next cell is %.1f times as likely", calibration, order.lifts[0, 0])
        for index, anchored in anchors.items():
            margin = margins(self._texts[index].similarity(self._usual_surprise), self.rival)
            log_odds = order.log_odds(anchored)
            # Among false matches, a margin that is larger by their scale is e times as rare.
            rows, columns, _ = found[index] = mutual_best(margin + calibration.false_scale * log_odds)
            scores[index] = calibration.probability(margin[rows, columns], log_odds[rows, columns])
        return [
            Link(index, *link)
            for index, ((rows, columns, _), score) in enumerate(zip(found, scores, strict=True))
            for link in zip(rows.tolist(), columns.tolist(), score.tolist(), strict=True)
        ]

    def _search(self, text: Comparable) -> _Search:
        similarity = text.similarity(self._usual_surprise)
        margin = margins(similarity, self.rival)
        matches = mutual_best(text.allowed(margin))
        decoyed = decoys(similarity, mutual_best(margin), self.rival)
        return _Search(matches, decoyed[matches.rows] * text.false_spread)

    def _calibrate(self) -> Calibration:
        """A bot's thousand sentences are one piece of evidence."""
        searches = self._searches
        templates = [text.templates[s.matches.rows] for text, s in zip(self._texts, searches, strict=True)]
        _, sample = np.unique(np.concatenate(templates), return_index=True)
        won = np.concatenate([search.matches.margins for search in searches], dtype=float)
        decoyed = np.concatenate([search.decoys for search in searches], dtype=float)
        return Calibration.fit(won[sample], decoyed[sample])


def one_of_each_template(links: Iterable[Link], texts: Sequence[Comparable]) -> list[Link]:
    return list({texts[link.text].templates[link.row]: link for link in links}.values())
