"""sacreBLEU's corpus scores, with bootstrap intervals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sacrebleu import BLEU, CHRF

_RESAMPLES = 1000
_SEED = 12345  # sacreBLEU's own, so that the resamples are the ones it would draw.


class Score(NamedTuple):
    metric: str
    score: float
    low: float
    high: float
    signature: str


class Scorer:
    """Scores systems against one test set, whose references are prepared once."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        """`references` has, for each sentence, its one or more references."""
        most = max(map(len, references))
        streams: Any = [
            [row[index] if index < len(row) else None for row in references] for index in range(most)
        ]
        self._size = len(references)
        self._metrics = {
            "BLEU": BLEU(references=streams, force=True),
            "chrF": CHRF(references=streams),
            "chrF++": CHRF(references=streams, word_order=2),
        }
        drawn = np.random.default_rng(_SEED).choice(self._size, size=(_RESAMPLES, self._size))
        self._times_drawn = np.array([np.bincount(sample, minlength=self._size) for sample in drawn], float)

    def score(self, hypotheses: Sequence[str]) -> list[Score]:
        if len(hypotheses) != self._size:
            raise ValueError(f"{len(hypotheses)} translations for {self._size} sentences")
        scores = []
        for name, metric in self._metrics.items():
            # Per-sentence counts add up, so a resample is one row of a matrix product.
            counts = np.array(metric._extract_corpus_statistics(hypotheses, None), float)
            totals = np.vstack([counts.sum(axis=0), self._times_drawn @ counts]).astype(int).tolist()
            whole, *resampled = (metric._compute_score_from_stats(total).score for total in totals)
            low, high = np.percentile(resampled, [2.5, 97.5])
            scores.append(Score(name, whole, low, high, str(metric.get_signature())))
        return scores
