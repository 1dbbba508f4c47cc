"""From a band to the plausible links in it, in two passes over words, lengths and punctuation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parlata.align.encoder import Vectors
from parlata.align.monotonic.band import band_around, links_in
from parlata.align.monotonic.features import encoder_features, habit_features, link_features
from parlata.align.monotonic.lattice import Lattice, is_skip
from parlata.align.monotonic.lexical import WordModel
from parlata.align.monotonic.lexicon import learn_lexicon
from parlata.align.monotonic.side import Array, Side
from parlata.align.monotonic.weights import WITH_SENTENCE_VECTORS, WITH_WORDS, Weights
from parlata.align.monotonic.word_vectors import unit
from parlata.align.scale import Scale

_HOPELESS = -16  # A score that no link on a likely path has.
_PLAUSIBLE, _SURE = 1e-5, 0.8  # Probabilities.


class Link(NamedTuple):
    ours: range
    theirs: range
    probability: float


@dataclass
class Candidates:
    """The plausible links of two texts, with all that is known of them whatever the thresholds."""

    links: Array
    scores: Array  # Without the encoder's part.
    cosines: Array  # NaN where the encoder has not been asked.
    weights: Weights
    scale: Scale

    def probabilities(self, similarity: float | None = None) -> Array:
        excess = self.scale.excess(self.cosines, similarity)
        scores = self.scores + self.weights.score(encoder_features(self.links, excess))
        return Lattice(self.links).probabilities(scores, self.weights.gap, self.weights.turn)

    def choose(self, probabilities: Array, confidence: float) -> list[Link]:
        """The path with the most expected right links, each of which is likelier than `confidence`."""
        skip = is_skip(self.links)
        disputed = self.scale.excess(self.cosines, None) < 0
        if probabilities[~skip & ~disputed].max(initial=0) < _SURE:
            return []  # Unrelated texts always have a few links that might be right, but no sure one.
        path = Lattice(self.links).best_path(np.where(skip, 0, probabilities - confidence))
        path = path[~skip[path]]
        chosen = zip(self.links[path].tolist(), probabilities[path].tolist(), strict=True)
        return [Link(range(i, i + a), range(j, j + b), probability) for (i, j, a, b), probability in chosen]


def find_candidates(
    ours: Side, theirs: Side, anchors: Array, vectors: list[Vectors], scale: Scale
) -> Candidates:
    """`vectors` holds each side's sentence vectors, or nothing if words alone are to guide the search."""
    weights = WITH_SENTENCE_VECTORS if vectors else WITH_WORDS
    ratio = _length_ratio(ours, theirs, anchors)

    def candidates(links: Array, scores: Array) -> Candidates:
        cosines = _summed_cosines(vectors, links) if vectors else np.full(len(links), np.nan)
        return Candidates(links, scores, cosines, weights, scale)

    # First, every link in the band, with words in any order.
    stretches: list[tuple[range, range]] = []
    kept = []
    for rows, columns, links in links_in(band_around(anchors, len(ours), len(theirs))):
        evidence = WordModel(ours, theirs, rows, columns).in_any_order(links)
        scores = weights.score(link_features(ours, theirs, links, evidence, ratio))
        hopeful = is_skip(links) | (scores > _HOPELESS)
        kept.append((links[hopeful], scores[hopeful], np.full(hopeful.sum(), len(stretches))))
        stretches.append((rows, columns))
    links, scores, stretch = (np.concatenate(part) for part in zip(*kept, strict=True))
    kept.clear()
    order = np.lexsort((links[:, 1], links[:, 0]))
    links, stretch = links[order], stretch[order]
    likely = candidates(links, scores[order]).probabilities()

    # Then the plausible ones, with word order and the lexicon that the sure ones teach.
    lexicon = learn_lexicon(ours, theirs, links[~is_skip(links) & (likely > _SURE)])
    plausible = is_skip(links) | (likely > _PLAUSIBLE)
    links, stretch = links[plausible], stretch[plausible]
    evidence = np.zeros(len(links))
    for index in np.unique(stretch[~is_skip(links)]):
        model = WordModel(ours, theirs, *stretches[index], lexicon)
        evidence[stretch == index] = model.in_order(links[stretch == index])
    features = link_features(ours, theirs, links, evidence, ratio)
    found = candidates(links, weights.score(features))
    found.scores += weights.score(habit_features(features, found.probabilities()))
    return found


def _length_ratio(ours: Side, theirs: Side, anchors: Array) -> float:
    """From the anchors, with a few sentences of average length added in case there are few."""
    our_lengths, their_lengths = (np.diff(side.letters) for side in (ours, theirs))
    i, j = anchors.T
    return float(
        (their_lengths[j].sum() + 5 * their_lengths.mean()) / (our_lengths[i].sum() + 5 * our_lengths.mean())
    )


def _summed_cosines(vectors: list[Vectors], links: Array) -> Array:
    """Stands in for the cosines of the joined texts, with each span as the sum of its sentences."""
    cosines = np.full(len(links), np.nan)
    rows = np.flatnonzero(~is_skip(links))
    for batch in np.array_split(rows, len(rows) // 8192 + 1):
        i, j, a, b = links[batch].T
        ours, theirs = _summed(vectors[0], i, a), _summed(vectors[1], j, b)
        cosines[batch] = np.einsum("ij,ij->i", ours, theirs)
    return cosines


def _summed(vectors: Vectors, starts: Array, counts: Array) -> Vectors:
    spans, which = np.unique(np.column_stack([starts, counts]), axis=0, return_inverse=True)
    sums = np.array([vectors[start : start + count].sum(axis=0) for start, count in spans], np.float32)
    return unit(sums.reshape(len(spans), vectors.shape[1]))[which]
