"""Metrics as counts for each line, which add up: any subset or resample is scored without recounting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF

from parlata.evaluate.ter import QuickTER

Floats = NDArray[np.float64]
_CHARACTER_COUNTS = 3 * CHRF.CHAR_ORDER


@dataclass(frozen=True)
class Counts:
    """One metric's view of one system."""

    lines: Floats  # A row for each line.
    formula: Callable[[list[Any]], float]  # From a sum of rows to a score.
    signature: str
    line_formula: Callable[[list[Any]], float] | None = None  # If a single row is scored another way.
    decimals: int = 2

    @classmethod
    def mean_of(cls, values: Sequence[float], signature: str, decimals: int = 2) -> "Counts":
        lines = np.column_stack([values, np.ones(len(values))])
        return cls(lines, lambda total: total[0] / total[1], signature, decimals=decimals)

    def line_scores(self) -> list[float]:
        return list(map(self.line_formula or self.formula, self.lines.tolist()))


class Scorer:
    """sacreBLEU's metrics. Spaces and sets of references repeat many lines, so each is counted once."""

    def __init__(self, lowercase: bool = False, normalize_ter: bool = False, tokenized: bool = False) -> None:
        tokenize = "none" if tokenized else None
        self._metrics: dict[str, Any] = {
            "BLEU": BLEU(lowercase=lowercase, tokenize=tokenize),
            "chrF": CHRF(lowercase=lowercase),
            "chrF++": CHRF(lowercase=lowercase, word_order=2),
            "TER": QuickTER(normalized=normalize_ter and not tokenized, no_punct=normalize_ter),
        }
        self._prepared = cache(self._prepare)
        self._counted = cache(self._count)

    def counts(self, name: str, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Counts:
        """`references` has, for each hypothesis, its one or more references."""
        metric = self._metrics[name]
        lines = [
            self._line(name, hypothesis, tuple(own))
            for hypothesis, own in zip(hypotheses, references, strict=True)
        ]
        numbers = set(map(len, references))
        metric.num_refs = numbers.pop() if len(numbers) == 1 else -1
        return Counts(
            np.array(lines, float),
            _formula(metric),
            str(metric.get_signature()),
            _formula(BLEU(effective_order=True)) if name == "BLEU" else None,
        )

    def _line(self, name: str, hypothesis: str, references: tuple[str, ...]) -> list[float]:
        if name == "BLEU":
            return self._counted(name, hypothesis, references)
        if name == "TER":
            edits, lengths = zip(
                *(self._counted(name, hypothesis, (one,)) for one in references), strict=True
            )
            return [min(edits), sum(lengths) / len(lengths)]
        # chrF's counts are the first of chrF++'s. Each takes the reference that suits it best.
        width = _CHARACTER_COUNTS if name == "chrF" else None
        each = [self._counted("chrF++", hypothesis, (one,))[:width] for one in references]
        return max(each, key=self._metrics[name]._compute_f_score) if each[1:] else each[0]

    def _prepare(self, name: str, references: tuple[str, ...]) -> dict[str, Any]:
        return self._metrics[name]._cache_references([[reference] for reference in references])[0]

    def _count(self, name: str, hypothesis: str, references: tuple[str, ...]) -> list[float]:
        metric = self._metrics[name]
        return metric._compute_segment_statistics(
            metric._preprocess_segment(hypothesis), self._prepared(name, references)
        )


def _formula(metric: Any) -> Callable[[list[Any]], float]:
    return lambda total: metric._compute_score_from_stats(total).score
