"""The aligner: it starts with no model, teaches itself, and asks the encoder where doubt is left."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from parlata.align.encoder import Vectors
from parlata.align.link import Link
from parlata.align.monotonic.affinity import Affinity
from parlata.align.monotonic.candidates import Candidates, adapt
from parlata.align.monotonic.encoding import ExaminedEncoder, PairEncoder
from parlata.align.monotonic.features import USUAL, Habits, Texts
from parlata.align.monotonic.matching import beats_decoy, decoy, is_sure, least_odds, needs_decoy
from parlata.align.monotonic.moved import SHORTEST_MOVED, left_over, moved_links
from parlata.align.monotonic.pins import confirmed, find_blocks
from parlata.align.monotonic.route import Route, find_route
from parlata.align.monotonic.side import Array, Side, Words
from parlata.align.monotonic.verses import with_whole_verses
from parlata.align.monotonic.weights import BAND, MATCH, PLAUSIBLE, STATES, VECTORS, Weights, fitted_weights
from parlata.config.encoder import Thresholds
from parlata.lexicon.lexicon import Lexicon
from parlata.runtime.progress import progress
from parlata.sources.bitext import Sentence

log = logging.getLogger(__name__)

Sides = Sequence[Sequence[Sentence]]

_LESSONS = 4  # Times, at most, that the lexicon is learned from the likely links.
_UNCHANGED = 0.9  # It is not learned again if this share of them stayed the same.
_TEACHES = 0.35  # The probability from which a link is learned from.
_LEAST_TRUST = 0.15  # In an encoder that is worth running.
_MOVED_RUN = 8.0  # The log odds from which a run of left-over sentences is looked at.
_MOST_ROUNDS = 20


class Sweep(NamedTuple):
    alignments: list[list[list[Link]]]  # Each document's links under each setting.
    is_sure: bool  # So little doubt is left that neither a larger lexicon nor the encoder is needed.


@dataclass
class Aligner:
    embed_words: Callable[[list[str]], Vectors]
    encoder: PairEncoder | None = None
    lexicon: Lexicon = field(default_factory=Lexicon)  # What is known beforehand.
    weights: dict[str, Weights] = field(default_factory=fitted_weights)
    # For the fitter: it is shown the documents whenever a stage's weights have judged them.
    observe: Callable[[str, Sequence[Candidates]], None] = lambda stage, documents: None

    def align(self, documents: Sequence[Sides], thresholds: Thresholds) -> list[list[Link]]:
        """Each document's links, in the order of our sentences. No sentence is in two."""
        return [links for (links,) in self.sweep(documents, [thresholds]).alignments]

    def sweep(self, documents: Sequence[Sides], settings: Sequence[Thresholds]) -> Sweep:
        """Under several settings at once. What is embedded does not depend on them."""
        filled = [sides for sides in documents if all(sides)]
        found, is_sure = _Run(self, filled).sweep(settings) if filled else Sweep([], is_sure=True)
        return Sweep([found.pop(0) if all(sides) else [[] for _ in settings] for sides in documents], is_sure)


class _Run:
    """Documents that are aligned together. They share a lexicon, and learn from each other's habits."""

    def __init__(self, aligner: Aligner, documents: Sequence[Sides]) -> None:
        self._aligner = aligner
        ours, theirs = (
            Words((sentence.text for sides in documents for sentence in sides[side]), aligner.embed_words)
            for side in (0, 1)
        )
        self._documents = [(Side(sides[0], ours), Side(sides[1], theirs)) for sides in documents]
        self._affinity = Affinity([aligner.lexicon])
        self._examined: ExaminedEncoder | None = None
        self._is_sure = False

    def sweep(self, settings: Sequence[Thresholds]) -> Sweep:
        """The whole texts are aligned, and then what is left for as long as it holds a moved passage."""
        judged = self._judged(self._self_taught())
        # The default setting comes first, and decides what is left.
        settings = [Thresholds(), *settings]
        alignments = [list(self._chosen(found, settings)) for found in judged]
        waiting = dict(enumerate(judged))
        for _ in range(_MOST_ROUNDS - 1):
            rests, found = {}, []
            for index, earlier in waiting.items():
                rest = left_over(self._documents[index], alignments[index][0])
                if min(map(len, rest.places)) >= SHORTEST_MOVED and len(alignments[index][0]):
                    ours, theirs = rest.sides()
                    if (route := find_route(ours, theirs, self._affinity.lexicons[0])).best_run > _MOVED_RUN:
                        rests[index] = rest
                        habits = earlier.habits._replace(offset=np.nan) if earlier else None
                        found.append(self._in_band(ours, theirs, route, habits))
            waiting = {}
            for (index, rest), more in zip(rests.items(), self._judged(found, moved=True), strict=True):
                before = len(alignments[index][0])
                for links, chosen in zip(alignments[index], self._chosen(more, settings), strict=True):
                    links += moved_links(chosen, rest, links)
                if len(alignments[index][0]) > before:
                    waiting[index] = more
            if not waiting:
                break
        in_order = [[sorted(links, key=lambda x: x.ours.start) for links in each[1:]] for each in alignments]
        return Sweep(in_order, self._is_sure)

    def _self_taught(self) -> list[Candidates]:
        found = [
            self._in_band(ours, theirs, find_route(ours, theirs, self._aligner.lexicon))
            for ours, theirs in progress(self._documents, "Aligning", unit=" documents")
        ]
        self._adapt(BAND, found)
        self._is_sure = all(map(is_sure, found))
        paths = [_likely_path(x) for x in found]
        for lesson in range(0 if self._is_sure else _LESSONS):
            taught = [
                (ours, theirs, path) for (ours, theirs), path in zip(self._documents, paths, strict=True)
            ]
            self._affinity = Affinity.learned(self._aligner.lexicon, taught)
            habits, lost = [x.habits for x in found], self._lost(found)
            found.clear()  # A book's lattice is large, and so is the search for a route.
            routes = [self._route_after(*known, own) for known, own in zip(taught, habits, strict=True)]
            if lesson and lost:
                self._embed_whole(lost, routes)
            for index in progress(range(len(routes)), "Aligning again", unit=" documents"):
                ours, theirs = self._documents[index]
                found.append(self._in_band(ours, theirs, routes[index], habits[index]))
            self._adapt(BAND, found)
            before, paths = _all_links(paths), [_likely_path(x) for x in found]
            same, now = len(before & _all_links(paths)), sum(map(len, paths))
            log.info("Lesson %d: %d likely links, %d as before", lesson + 1, now, same)
            if same >= _UNCHANGED * max(now, len(before)) and not self._lost(found):
                break
        return found

    def _route_after(self, ours: Side, theirs: Side, path: Array, habits: Habits) -> Route:
        """Where the likely links run or, if they leave much of both texts out, where the lexicon leads."""
        if min(1 - path[:, 2].sum() / len(ours), 1 - path[:, 3].sum() / len(theirs)) > 0.25:
            return find_route(ours, theirs, self._affinity.lexicons[0])
        return Route(path, habits.ratio, 0)

    def _lost(self, found: Sequence[Candidates]) -> list[int]:
        """The documents whose words are no safe guide, if the encoder has yet to try."""
        unseen = (index for index, x in enumerate(found) if x.is_sparse and x.texts.ours.vectors is None)
        return list(unseen) if self._aligner.encoder else []

    def _embed_whole(self, lost: Sequence[int], routes: list[Route]) -> None:
        """Let the encoder lead the way through these documents."""
        assert self._aligner.encoder
        for index in lost:
            self._aligner.encoder.embed_whole(self._documents[index])
            routes[index] = find_route(*self._documents[index], self._affinity.lexicons[0])
        self._examine([(*sides, route.links) for sides, route in zip(self._documents, routes, strict=True)])

    def _examine(self, likely: Sequence[tuple[Side, Side, Array]]) -> None:
        pairs = [
            (ours.texts[i], theirs.texts[j])
            for ours, theirs, links in likely
            for i, j, a, b in links.tolist()
            if a == b == 1
        ]
        if pairs and self._aligner.encoder:
            self._examined = ExaminedEncoder.examined(self._aligner.encoder, pairs)

    def _in_band(self, ours: Side, theirs: Side, route: Route, habits: Habits | None = None) -> Candidates:
        texts = Texts(ours, theirs, (np.zeros(len(ours), int), np.zeros(len(theirs), int)))
        habits = habits or Habits(USUAL, route.ratio, np.nan, {}, {})
        found = Candidates.in_band(texts, route.links, self._affinity, habits, self._aligner.weights[BAND])
        if self._examined:
            self._examined.note_vectors(found)
        if (blocks := find_blocks(ours, theirs, route.links))[0][-1]:
            found.texts = texts._replace(
                blocks=confirmed(blocks, found.links, found.probabilities, ours.firmness)
            )
            found.forget()
        return found

    def _adapt(self, stage: str, documents: Sequence[Candidates]) -> None:
        adapt(documents)
        self._aligner.observe(stage, documents)

    def _judged(self, in_band: Sequence[Candidates], moved: bool = False) -> list[Candidates | None]:
        """With all evidence on the plausible links. Texts that do not translate each other give None."""
        weights = self._aligner.weights
        found = [x.plausible(self._affinity, weights[PLAUSIBLE]) for x in in_band]
        if not moved:
            self._adapt(PLAUSIBLE, found)
        doubted = [x.only(np.ones(len(x.links), bool), weights[MATCH]) for x in found]
        if not moved:
            self._aligner.observe(MATCH, doubted)
        related = {index: x for index, x in enumerate(found) if self._matches(in_band[index], doubted[index])}
        if not (moved or self._is_sure):
            self._examine([(x.texts.ours, x.texts.theirs, _likely_path(x)) for x in related.values()])
            log.info("Trust in the encoder: %.2f", self._examined.trust if self._examined else 0)
        if self._examined and self._examined.trust >= _LEAST_TRUST:
            stage = STATES if self._examined.centres[0].size > 1 else VECTORS
            asked = self._examined.asked(list(related.values()), weights[stage])
            related = dict(zip(related, asked, strict=True))
            if not moved:
                self._adapt(stage, list(related.values()))
        return [related.get(index) for index in range(len(found))]

    def _matches(self, in_band: Candidates, doubted: Candidates) -> bool:
        odds = doubted.log_odds()
        log.info("Log odds of a match: %.0f", odds)
        if odds <= least_odds(doubted) or not needs_decoy(in_band):
            return odds > least_odds(doubted)
        ours, theirs = in_band.texts.ours, decoy(in_band.texts.theirs)
        decoyed = self._in_band(
            ours, theirs, find_route(ours, theirs, self._affinity.lexicons[0]), in_band.habits
        )
        log.info("In the band: %.0f, and %.0f for a decoy", in_band.log_odds(), decoyed.log_odds())
        return beats_decoy(in_band, decoyed)

    def _chosen(self, found: Candidates | None, settings: Sequence[Thresholds]) -> Iterator[list[Link]]:
        if not found:
            yield from ([] for _ in settings)
            return
        likely = {
            similarity: found.probabilities_with(self._examined.excess(similarity) if self._examined else 0)
            for similarity in {each.similarity for each in settings}
        }
        for each in settings:
            rows = found.choose(likely[each.similarity], each.confidence)
            chosen = zip(found.links[rows].tolist(), likely[each.similarity][rows].tolist(), strict=True)
            links = [
                Link(range(i, i + a), range(j, j + b), probability) for (i, j, a, b), probability in chosen
            ]
            trust = self._examined.trust if self._examined else float(self._is_sure)
            yield with_whole_verses(found, likely[each.similarity], links, each.confidence, trust)


def _likely_path(found: Candidates) -> Array:
    return found.links[found.choose(found.hopeful.probabilities[: len(found.links)], _TEACHES)]


def _all_links(paths: Sequence[Array]) -> set[tuple[int, ...]]:
    return {(index, *link) for index, path in enumerate(paths) for link in path.tolist()}
