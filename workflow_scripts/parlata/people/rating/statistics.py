"""Means, agreement and correlations, with 95% intervals from resampling whole sentences.

Each function takes a list with an entry for each source sentence. NaN means that the data give no figure.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from parlata.evaluate.bootstrap import Bootstrap
from parlata.evaluate.metrics import Counts, Floats

_Z = 1.959964
Points = Sequence[Sequence[tuple[float, float]]]


class Figure(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan


def _resampled(rows: Any, formula: Callable[[list[Any]], float]) -> Figure:
    """`formula` turns a sum of the sentences' rows into the figure."""
    value, values = Bootstrap(range(len(rows)), 1).estimate(Counts(np.array(rows, float), formula, ""))
    if math.isnan(value) or len(rows) < 2 or np.isnan(values).all():
        return Figure(value)
    return Figure(value, *np.nanpercentile(values, [2.5, 97.5]))


def _ratio(above: float, below: float) -> float:
    return above / below if below > 1e-9 else math.nan


def mean(values: Sequence[float]) -> Figure:
    return _resampled([(value, 1) for value in values], lambda total: total[0] / total[1])


def agreement(units: Sequence[Sequence[Sequence[float]]], scale: Sequence[float]) -> tuple[Figure, float]:
    """Krippendorff's ordinal alpha, and the share of equal answers, over units with two or more answers."""
    size = len(scale)
    coincidences = np.zeros((len(units), size, size))
    for sentence, own in enumerate(units):
        for answers in own:
            counts = np.bincount([scale.index(answer) for answer in answers], minlength=size)
            coincidences[sentence] += (np.outer(counts, counts) - np.diag(counts)) / (len(answers) - 1)

    def alpha(total: list[Any]) -> float:
        observed = np.reshape(total, (size, size))
        counts = observed.sum(axis=0)
        ranks = counts.cumsum() - counts / 2
        distances = np.subtract.outer(ranks, ranks) ** 2
        return 1 - _ratio((observed * distances).sum() * (counts.sum() - 1), counts @ distances @ counts)

    whole = coincidences.sum(axis=0)
    return _resampled(coincidences.reshape(len(units), -1), alpha), np.trace(whole) / whole.sum()


# Both coefficients correlate the differences between every two points. Kendall's takes only their signs.
COEFFICIENTS: dict[str, Callable[[Floats], Floats]] = {"pearson": np.positive, "kendall": np.sign}


def _products(points: Points, coefficient: str) -> Floats:
    """For each two sentences, the sums of xy, xx and yy over the differences between their points."""
    every = np.concatenate(points).T
    starts = np.cumsum([0, *map(len, points[:-1])])
    products = np.empty((3, len(points), len(points)))
    for sentence, own in enumerate(points):
        x, y = COEFFICIENTS[coefficient](np.transpose(own)[:, :, None] - every[:, None, :])
        products[:, sentence] = np.add.reduceat(np.sum([x * y, x * x, y * y], axis=1), starts, axis=1)
    return products


def _coefficient(sums: Floats) -> float:
    return _ratio(sums[0], math.sqrt(sums[1] * sums[2]))


def sentence_correlation(points: Points, coefficient: str) -> Figure:
    """Pearson's r or Kendall's tau-b, over the points of all sentences together."""
    products = _products(points, coefficient)
    within, size = products.diagonal(axis1=1, axis2=2), len(points)

    def formula(times_drawn: list[Any]) -> float:
        weights = np.array(times_drawn)
        # A sentence is not paired with its own copies, and the other pairs make up for those.
        # Otherwise a small sample's interval drifts off its value.
        between = products @ weights @ weights - within @ weights**2
        share = size * (size - 1) / max(size**2 - weights @ weights, 1)
        return _coefficient(within @ weights + share * between)

    return _resampled(np.eye(size), formula)


def system_correlation(points: Sequence[tuple[float, float]], coefficient: str) -> Figure:
    """The doubt here comes from having few systems, so the interval is Fisher's and not a bootstrap's."""
    value = _coefficient(_products([points], coefficient)[:, 0, 0])
    variance, spent = (1, 3) if coefficient == "pearson" else (0.437, 4)
    # A perfect ranking of a few systems is no certainty, though Fisher's interval would have no width.
    if math.isnan(value) or len(points) <= spent or abs(value) > 1 - 1e-9:
        return Figure(value)
    reach = _Z * math.sqrt(variance / (len(points) - spent))
    return Figure(value, *(math.tanh(math.atanh(value) + step) for step in (-reach, reach)))
