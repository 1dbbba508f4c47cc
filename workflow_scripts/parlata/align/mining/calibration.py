"""Learn from the margins themselves which of them mean a translation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from parlata.align.grams import Matrix

# Where the fit starts, and what it leans on when there are few matches: as much as on this many.
_PRIOR_MATCHES = 10
_FALSE_MODE, _FALSE_SCALE = 0.03, 0.06
_TRUE_MEAN, _TRUE_SPREAD = 0.6, 0.27
# Without this, texts that hold no translation would have their best false matches taken for some.
_LEAST_TRUE_MEAN = 0.3
_STRETCH = 1.2  # How much wider than decoys false matches spread, where no match is true.
_STEPS = 30
# Quantiles resist the stray translations among the false examples. A standard Gumbel has these values there.
_QUANTILES = np.array([0.5, 0.85])
_GUMBEL = -np.log(-np.log(_QUANTILES))


@dataclass(frozen=True)
class Calibration:
    """A mixture. Translations' margins are normal; a false match is the best of many, so Gumbel."""

    true_share: float = 0.3
    true_mean: float = _TRUE_MEAN
    true_spread: float = _TRUE_SPREAD
    false_mode: float = _FALSE_MODE
    false_scale: float = _FALSE_SCALE

    @classmethod
    def fit(cls, margins: Matrix, decoys: Matrix) -> Self:
        """The decoys give the false matches' shape, and expectation-maximisation the rest."""
        mode, scale = _gumbel(decoys[~np.isnan(decoys)])
        fitted = cls()
        for _ in range(_STEPS):
            true = fitted.probability(margins)
            share = float(true.sum() + 1) / (len(true) + 2)
            mean = max(_with_prior((true * margins).sum(), true.sum(), _TRUE_MEAN), _LEAST_TRUE_MEAN)
            variance = _with_prior((true * (margins - mean) ** 2).sum(), true.sum(), _TRUE_SPREAD**2)
            # Where the match is false too, its decoy is only the second best of the false ones.
            stretch = 1 + _STRETCH * (1 - share) ** 4
            fitted = cls(share, mean, variance**0.5, mode * stretch, scale * stretch)
        return fitted

    def probability(self, margins: Matrix, log_odds: Matrix | float = 0) -> Matrix:
        """That a match is true, given its margin and other evidence. It never falls as the margin grows."""
        above_mode = np.maximum((margins - self.false_mode) / self.false_scale, 0)
        log_false = -above_mode - np.exp(-above_mode) - np.log(self.false_scale)
        below_mean = np.minimum((margins - self.true_mean) / self.true_spread, 0)
        log_true = -(below_mean**2) / 2 - np.log(self.true_spread * np.sqrt(2 * np.pi))
        return expit(log_odds + log_true - log_false + np.log(self.true_share / (1 - self.true_share)))


def _gumbel(values: Matrix) -> tuple[float, float]:
    """The mode and the scale."""
    median, upper = np.quantile(values, _QUANTILES) if len(values) else (0, 0)
    scale = (upper - median) / (_GUMBEL[1] - _GUMBEL[0])
    mode, count = median - _GUMBEL[0] * scale, len(values)
    return _with_prior(count * mode, count, _FALSE_MODE), _with_prior(count * scale, count, _FALSE_SCALE)


def _with_prior(total: float, count: float, prior: float) -> float:
    return float((total + _PRIOR_MATCHES * prior) / (count + _PRIOR_MATCHES))
