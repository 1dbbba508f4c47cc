"""Weights under which the right paths through some lattices are likeliest: a conditional random field."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize

from parlata.align.monotonic.candidates import SETTLED, Candidates
from parlata.align.monotonic.features import link_features, skip_features
from parlata.align.monotonic.side import Array
from parlata.align.monotonic.weights import Weights, gap_features

# The right path may be missing from a lattice. So any path counts, less this for each wrong sentence.
_WRONG = 10
_PENALTY = 2.0  # On the squared distance of the weights from those that are expected, or from 0.


class Lesson:
    """One document's lattice, with the features that it had at one stage, and its right links."""

    def __init__(self, found: Candidates, right: set[tuple[int, int, int, int]], weight: float) -> None:
        self._found, self._weight = found, weight
        self.gap = gap_features(found.habits)
        self.of_links = _table(link_features(found.texts, found.links, found.evidence, found.habits))
        self.of_links[1][:, found.settled > 0] = 0
        self._settled = SETTLED * np.r_[found.settled > 0, np.zeros(len(found.skips))]
        self.of_skips = _table(skip_features(found.texts, found.skips))
        linked = [
            {index for link in right for index in range(link[x], link[x] + link[x + 2])} for x in (0, 1)
        ]
        wrong_links = [(tuple(link) not in right) * (link[2] + link[3]) for link in found.links.tolist()]
        wrong_skips = [i in linked[0] if a else j in linked[1] for i, j, a, _ in found.skips.tolist()]
        self._wrong = _WRONG * np.array(wrong_links + wrong_skips) * (self._settled == 0)

    def names(self) -> set[str]:
        return {*self.gap, "turn", *self.of_links[0], *self.of_skips[0]}

    def curvature(self, names: Sequence[str]) -> Array:
        """A rough second derivative of the loss, as if each link were chosen by itself."""
        likely = self._found.posterior.probabilities
        doubts = np.split(self._weight * likely * (1 - likely), [len(self._found.links)])
        curvature = np.diag([0.3 * self._weight * (name in (*self.gap, "turn")) for name in names])
        for (own, table), doubt in zip((self.of_links, self.of_skips), doubts, strict=True):
            rows = [own.index(name) for name in names if name in own]
            places = [place for place, name in enumerate(names) if name in own]
            curvature[np.ix_(places, places)] += 0.3 * (table[rows] * doubt) @ table[rows].T
        return curvature

    def loss(self, weights: Weights, gradient: dict[str, float]) -> float:
        """The negative log likelihood. Its gradient is added to `gradient`."""
        tables = self.of_links, self.of_skips
        scores = self._settled + np.concatenate(
            [np.array([weights.get(x, 0) for x in names], np.float32) @ table for names, table in tables]
        )
        gap = sum(weights[name] * value for name, value in self.gap.items())
        every, right = (self._found.weighed(x, gap, weights["turn"]) for x in (scores, scores - self._wrong))
        shares = (every.probabilities - right.probabilities).astype(np.float32)
        slopes = {name: value * (every.gaps - right.gaps) for name, value in self.gap.items()}
        slopes["turn"] = every.turns - right.turns
        for (names, table), part in zip(tables, np.split(shares, [len(self._found.links)]), strict=True):
            slopes |= zip(names, table @ part, strict=True)
        for name in slopes.keys() & gradient.keys():
            gradient[name] += self._weight * float(slopes[name])
        return self._weight * (every.log_total - right.log_total)


def _table(features: Iterable[tuple[str, Array]]) -> tuple[list[str], Array]:
    names, rows = zip(*features, strict=True)
    return list(names), np.array(rows, np.float32)


def fit(
    lessons: Sequence[Lesson], start: Weights, fixed: Weights, expected: Weights, steps: int
) -> tuple[Weights, float]:
    """The best values for the weights in `start`, with the `fixed` ones; and their loss."""
    names = list(start)
    penalties = np.array([_PENALTY * (3 if name in expected else 1) for name in names])
    first, centre = (
        np.array([weights.get(name, 0) for name in names], float) for weights in (start, expected)
    )
    # The search is far quicker when each feature has about the same effect on the loss.
    curvature = sum(lesson.curvature(names) for lesson in lessons) + 2 * np.diag(penalties)
    basis = np.linalg.inv(np.linalg.cholesky(curvature)).T

    def objective(step: Array) -> tuple[float, Array]:
        values = first + basis @ step
        weights, gradient = {**fixed, **dict(zip(names, values, strict=True))}, dict.fromkeys(names, 0.0)
        loss = sum(lesson.loss(weights, gradient) for lesson in lessons)
        slopes = np.array(list(gradient.values())) + 2 * penalties * (values - centre)
        return loss + float(penalties @ (values - centre) ** 2), slopes @ basis

    options = {"maxiter": steps, "maxcor": steps, "ftol": 1e-5}
    found = minimize(objective, np.zeros(len(names)), jac=True, method="L-BFGS-B", options=options)
    best = (first + basis @ found.x).round(3).tolist()
    return {**dict(zip(names, best, strict=True)), **fixed}, float(found.fun)
