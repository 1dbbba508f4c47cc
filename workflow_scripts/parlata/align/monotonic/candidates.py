"""The links that two texts may have, with all that is known of them so far."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from parlata.align.monotonic.affinity import Affinity
from parlata.align.monotonic.band import band_around, links_in, stretches
from parlata.align.monotonic.crossings import crossings
from parlata.align.monotonic.features import Evidence, Habits, Texts, link_features, skip_features
from parlata.align.monotonic.habits import pooled, tally
from parlata.align.monotonic.lattice import Lattice, Posterior, is_skip
from parlata.align.monotonic.lexical import WordModel
from parlata.align.monotonic.side import Array
from parlata.align.monotonic.weights import Weights, gap_score, score

SETTLED = 40  # The score of a link that is no longer in question.
_SPARSE = 0.4  # Links for each sentence of the shorter text.
_HOPE = 2.5  # What is added to each link's score in a text with fewer.
_LINKS_AT_ONCE = 100_000  # Bounds memory.
_MOST_COUNTED = 300_000  # Links that habits are measured on. In a hard book, millions are a little likely.
_PLAUSIBLE = 1e-5  # The probability from which a link is read closely.
_HOPELESS = -10  # A score that no link on a likely path has.


class Candidates:
    """`links` have two sides, and `evidence` a value for each. Any sentence in the band can be skipped."""

    def __init__(
        self, texts: Texts, links: Array, skips: Array, evidence: Evidence, habits: Habits, weights: Weights
    ) -> None:
        self.texts, self.links, self.skips, self.evidence = texts, links, skips, evidence
        self.habits, self.weights = habits, weights
        self.settled = np.zeros(len(links))  # The probabilities of links that are not judged again.
        steps = np.vstack([links, skips])
        self.order = np.lexsort(
            (steps[:, 1], steps[:, 0])
        )  # Of links and then skips, as the lattice has them.
        self.lattice = Lattice(steps[self.order])

    @classmethod
    def in_band(
        cls, texts: Texts, route: Array, affinity: Affinity, habits: Habits, weights: Weights
    ) -> "Candidates":
        """Every link near the route that is not hopeless, with its words in any order."""
        band = band_around(route[:, :2], len(texts.ours), len(texts.theirs))
        skips, kept = [], [(np.zeros((0, 4), np.int32), np.zeros(0), np.zeros(0))]
        for steps in links_in(band):
            skips.append(steps[is_skip(steps)])
            if len(links := steps[~is_skip(steps)]):
                any_order, chance = affinity.model(texts.ours, texts.theirs, links).in_any_order(links)
                features = link_features(texts, links, {"any_order": any_order, "chance": chance}, habits)
                hopeful = score(features, weights, len(links)) > _HOPELESS
                kept.append((links[hopeful], any_order[hopeful], chance[hopeful]))
        links, any_order, chance = map(np.concatenate, zip(*kept, strict=True))
        return cls(
            texts, links, np.vstack(skips), {"any_order": any_order, "chance": chance}, habits, weights
        )

    def only(self, kept: Array, weights: Weights) -> "Candidates":
        evidence = {name: values[kept] for name, values in self.evidence.items()}
        return Candidates(self.texts, self.links[kept], self.skips, evidence, self.habits, weights)

    def plausible(self, affinity: Affinity, weights: Weights) -> "Candidates":
        """Only the links that have a chance, with all that their words say."""
        kept = self.probabilities > _PLAUSIBLE
        found, likely = self.only(kept, weights), self.probabilities[kept]
        for rows in stretches(found.links):
            links = found.links[rows]
            # The words around the links show which ones are rare.
            model = affinity.model(
                self.texts.ours, self.texts.theirs, np.vstack([links, self._margins(links)])
            )
            found.note(rows, read_closely(model, links, likely[rows]))
        return found

    def _margins(self, links: Array, sentences: int = 6) -> Array:
        first = (links[:, :2].min(axis=0) - sentences).clip(0)
        last = np.minimum(
            links[:, :2].max(axis=0) + sentences, (len(self.texts.ours), len(self.texts.theirs))
        )
        return np.r_[first, last - first]

    def note(self, rows: Array, found: Evidence) -> None:
        """Add evidence on some links. The others have 0 where they had none."""
        for name, values in found.items():
            self.evidence.setdefault(name, np.zeros(len(self.links)))[rows] = values
        self.forget()

    def forget(self) -> None:
        vars(self).pop("posterior", None)
        vars(self).pop("hopeful", None)

    @cached_property
    def posterior(self) -> Posterior:
        """Its probabilities are those of the links and then of the skips."""
        return self.weighed(self.scores(self.evidence), *self._transitions())

    @property
    def is_sparse(self) -> bool:
        return bool(self.probabilities.sum() < _SPARSE * min(len(self.texts.ours), len(self.texts.theirs)))

    @cached_property
    def hopeful(self) -> Posterior:
        """To learn from. Before a hard text's habits are known no link is likely, so they get a start."""
        if not self.is_sparse:
            return self.posterior
        scores = self.scores(self.evidence)
        scores[: len(self.links)] += _HOPE
        return self.weighed(scores, *self._transitions())

    @property
    def probabilities(self) -> Array:
        return self._of_links(self.posterior)

    def _of_links(self, posterior: Posterior) -> Array:
        return np.where(self.settled, self.settled, posterior.probabilities[: len(self.links)])

    def probabilities_with(self, excess: float) -> Array:
        """If each of the encoder's cosines were so much higher, on its scale."""
        if not excess or "cosine" not in self.evidence:
            return self.probabilities
        scores = self.scores(self.evidence | {"cosine": self.evidence["cosine"] + excess})
        return self._of_links(self.weighed(scores, *self._transitions()))

    def _transitions(self) -> tuple[float, float]:
        return gap_score(self.habits, self.weights), self.weights["turn"]

    def scores(self, evidence: Evidence) -> Array:
        of_links = np.empty(len(self.links))
        for start in range(0, len(self.links), _LINKS_AT_ONCE):
            rows = slice(start, start + _LINKS_AT_ONCE)
            own = {name: values[rows] for name, values in evidence.items()}
            features = link_features(self.texts, self.links[rows], own, self.habits)
            of_links[rows] = score(features, self.weights, len(of_links[rows]))
        of_links[self.settled > 0] = SETTLED
        return np.r_[of_links, score(skip_features(self.texts, self.skips), self.weights, len(self.skips))]

    def weighed(self, scores: Array, gap: float, turn: float) -> Posterior:
        found = self.lattice.posterior(scores[self.order], gap, turn)
        probabilities = np.empty(len(scores))
        probabilities[self.order] = found.probabilities
        return found._replace(probabilities=probabilities)

    def log_odds(self) -> float:
        """That the texts have links, against their being unrelated."""
        scores = self.scores(self.evidence)
        scores[: len(self.links)] = -np.inf
        return self.posterior.log_total - self.weighed(scores, *self._transitions()).log_total

    def choose(self, probabilities: Array, confidence: float) -> Array:
        """The rows of the path with the most expected right links, each likelier than `confidence`."""
        gains = np.r_[probabilities - confidence, np.zeros(len(self.skips))]
        path = self.order[self.lattice.best_path(gains[self.order])]
        return path[path < len(self.links)]


def read_closely(model: WordModel, links: Array, likely: Array) -> Evidence:
    """All that a word model says of some links, whose probabilities so far are `likely`."""
    any_order, chance = model.in_any_order(links)
    return (
        {"any_order": any_order, "chance": chance} | model.in_order(links) | crossings(model, links, likely)
    )


def adapt(documents: Sequence[Candidates]) -> None:
    """Measure the documents' habits on their likely links, to judge them by from now on."""
    tallies = []
    for found in documents:
        likely = _thinned(found.hopeful.probabilities[: len(found.links)])
        rows = np.flatnonzero(likely)
        evidence = {name: values[rows] for name, values in found.evidence.items()}
        tallies.append(
            tally(
                found.texts, found.links[rows], evidence, likely[rows], found.hopeful.gaps, found.habits.ratio
            )
        )
    for document, habits in zip(documents, pooled(tallies, [x.habits.ratio for x in documents]), strict=True):
        document.habits = habits
        document.forget()


def _thinned(likely: Array) -> Array:
    """Systematic resampling: much the same sums, with at most `_MOST_COUNTED` values that are not 0."""
    step = max(likely.sum(), 1) / _MOST_COUNTED
    return np.diff(np.rint(likely.cumsum() / step), prepend=0) * step
