"""The aligner: cheap passes over words and lengths, then the encoder wherever doubt is left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from parlata.align.encoder import Encoder, Vectors
from parlata.align.monotonic.band import find_anchors, sketches
from parlata.align.monotonic.candidates import Candidates, Link, find_candidates
from parlata.align.monotonic.lattice import is_skip
from parlata.align.monotonic.side import Array, Side
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.io.tables import Languages
from parlata.sources.bitext import Sentence

Sides = Sequence[Sequence[Sentence]]
# For each side, the numbers of the sentences that one round of alignment looked at.
_Subset = list[list[int]]

_LEAST_ANCHORED = 0.25  # With anchors for fewer of its sentences, a text's words are no safe guide.
_DOUBT = 0.03  # The encoder is asked about links whose probability is further than this from 0 and 1.
_SHORTEST_MOVED = 4  # Links in a row, before a passage is believed to stand in another place.
_MOST_ROUNDS = 20


@dataclass
class Aligner:
    encoder: Encoder
    embed_words: Callable[[list[str]], Vectors]
    scale: Scale
    languages: Languages

    def align(self, sides: Sides, thresholds: Thresholds) -> list[Link]:
        """Links in the order of our sentences. No sentence is in two."""
        return self.sweep(sides, [thresholds])[0]

    def sweep(self, sides: Sides, settings: Sequence[Thresholds]) -> list[list[Link]]:
        """The alignment under each of several settings. What is embedded does not depend on them."""
        alignments: list[list[Link]] = [[] for _ in settings]
        for number, (subset, found) in enumerate(self._rounds(sides)):
            likely = {value: found.probabilities(value) for value in {each.similarity for each in settings}}
            for links, each in zip(alignments, settings, strict=True):
                chosen = found.choose(likely[each.similarity], each.confidence)
                links += _moved(chosen, subset, links) if number else chosen
        return [sorted(links, key=lambda link: link.ours.start) for links in alignments]

    def _rounds(self, sides: Sides) -> Iterator[tuple[_Subset, Candidates]]:
        """The whole texts, and then what is left of them for as long as that holds a moved passage."""
        subset = [list(range(len(side))) for side in sides]
        links: list[Link] = []
        vectors: list[Vectors] = []
        for number in range(_MOST_ROUNDS):
            if min(map(len, subset)) < (_SHORTEST_MOVED if number else 1):
                return
            ours, theirs = (
                Side([side[index] for index in indexes], self.embed_words)
                for side, indexes in zip(sides, subset, strict=True)
            )
            anchors = find_anchors(sketches(ours), sketches(theirs))
            unguided = not ours.meanings.size or len(anchors) < _LEAST_ANCHORED * min(len(ours), len(theirs))
            if vectors or (unguided and not number):
                vectors = list(map(self.encoder.embed, (ours.texts, theirs.texts), self.languages))
                anchors = find_anchors(*vectors)
            if number and not _holds_run(anchors):
                return
            found = find_candidates(ours, theirs, anchors, vectors, self.scale)
            self._ask_encoder(found, ours, theirs)
            yield subset, found
            chosen = found.choose(found.probabilities(), Thresholds().confidence)
            new = _moved(chosen, subset, links) if number else chosen
            if not new:
                return
            links += new
            subset = [
                sorted({*range(len(side))} - used) for side, used in zip(sides, linked(links), strict=True)
            ]

    def _ask_encoder(self, found: Candidates, ours: Side, theirs: Side) -> None:
        doubtful = ~is_skip(found.links) & (np.abs(found.probabilities() - 0.5) < 0.5 - _DOUBT)
        i, j, a, b = found.links[doubtful].T
        our_vectors = self.encoder.embed(list(map(ours.joined, i, a)), self.languages[0])
        their_vectors = self.encoder.embed(list(map(theirs.joined, j, b)), self.languages[1])
        found.cosines[doubtful] = (our_vectors * their_vectors).sum(axis=1)


def linked(links: Sequence[Link]) -> tuple[set[int], set[int]]:
    """The sentences of each side that are in these links."""
    return {i for link in links for i in link.ours}, {j for link in links for j in link.theirs}


def _holds_run(anchors: Array) -> bool:
    steps = _SHORTEST_MOVED - 1
    return bool(((anchors[steps:] - anchors[:-steps]).max(axis=1) <= 2 * steps).any())


def _moved(chosen: list[Link], subset: _Subset, earlier: list[Link]) -> list[Link]:
    """Links among left-over sentences, renumbered, if they are free and form runs in the whole texts."""
    taken = linked(earlier)
    runs: list[list[Link]] = []
    for link in chosen:
        spans = [indexes[span.start : span.stop] for indexes, span in zip(subset, link[:2], strict=True)]
        ours, theirs = (range(span[0], span[-1] + 1) for span in spans)
        if [len(ours), len(theirs)] != list(map(len, spans)) or taken[0] & {*ours} or taken[1] & {*theirs}:
            continue
        last = runs[-1][-1] if runs else None
        if not last or max(ours.start - last.ours.stop, theirs.start - last.theirs.stop) > 2:
            runs.append([])
        runs[-1].append(Link(ours, theirs, link.probability))
    return [link for run in runs if len(run) >= _SHORTEST_MOVED for link in run]
