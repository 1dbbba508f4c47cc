"""Intervals and paired tests, from one set of resamples that all systems and metrics share."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from parlata.evaluate.metrics import Counts, Floats

_RESAMPLES = 1000
_SEED = 12345  # sacreBLEU's own, so that the resamples are the ones it would draw.
# With more pairs than this for 1,000 resamples, hardly any p-value could survive the correction.
_PAIRS_PER_THOUSAND = 25


class Estimate(NamedTuple):
    value: float
    resampled: Floats

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.resampled[:_RESAMPLES], [2.5, 97.5])
        return low, high


class Comparison(NamedTuple):
    model: str
    against: str
    difference: Estimate
    p: float
    p_holm: float


class Bootstrap:
    def __init__(self, lines: Sequence[int], systems: int) -> None:
        """Resample these lines, often enough to compare every two of so many systems."""
        self._lines, size = list(lines), len(lines)
        resamples = _RESAMPLES * max(1, ceil(comb(systems, 2) / _PAIRS_PER_THOUSAND))
        rng, self._times_drawn = np.random.default_rng(_SEED), np.empty((resamples, size))
        for times in self._times_drawn:
            times[:] = np.bincount(rng.integers(size, size=size), minlength=size)

    def estimate(self, counts: Counts) -> Estimate:
        lines = counts.lines[self._lines]
        resampled = map(counts.formula, (self._times_drawn @ lines).tolist())
        return Estimate(counts.formula(lines.sum(axis=0).tolist()), np.fromiter(resampled, float))


def compare(estimates: Mapping[str, Estimate]) -> list[Comparison]:
    """Each system less each one before it, with two-sided p-values and Holm's correction over them all."""
    pairs = [(model, against) for against, model in combinations(estimates, 2)]
    differences = [
        Estimate(estimates[a].value - estimates[b].value, estimates[a].resampled - estimates[b].resampled)
        for a, b in pairs
    ]
    p_values = list(map(_p_value, differences))
    tests = zip(pairs, differences, p_values, holm(p_values), strict=True)
    return [Comparison(*pair, difference, p, p_holm) for pair, difference, p, p_holm in tests]


def _p_value(difference: Estimate) -> float:
    centred = difference.resampled - difference.resampled.mean()
    return (1 + int((abs(centred) >= abs(difference.value)).sum())) / (1 + len(centred))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(len(p_values), 0, -1)
    return np.minimum(1, np.maximum.accumulate(scaled))[np.argsort(order)].tolist()
