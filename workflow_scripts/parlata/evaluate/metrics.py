"""Metrics as counts for each line, which add up: any subset or resample is scored without recounting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF

from parlata.evaluate import chrf, ter, tokenizers
from parlata.evaluate.columns import SP_BLEU
from parlata.evaluate.tokenizers import Spacing

Floats = NDArray[np.float64]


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
    """sacreBLEU's metrics. Spaces and sets of references repeat much text, which is counted once."""

    def __init__(
        self,
        lowercase: bool = False,
        normalize_ter: bool = False,
        spacing: Spacing = Spacing.SPACED,
        pieces: Path | None = None,
    ) -> None:
        """With `pieces`, a SentencePiece model, there is spBLEU too."""
        self._metrics: dict[str, Any] = {
            "BLEU": tokenizers.bleu(spacing, lowercase),
            **({SP_BLEU: tokenizers.sp_bleu(pieces, lowercase)} if pieces else {}),
            "chrF": CHRF(lowercase=lowercase),
            "chrF++": CHRF(lowercase=lowercase, word_order=2),
            "TER": tokenizers.ter(spacing, normalize_ter),
        }
        self.names = list(self._metrics)
        self._prepared, self._edits = cache(self._prepare), cache(self._count_edits)
        self._characters = cache(chrf.character_counts)

    def counts(self, name: str, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Counts:
        """`references` has, for each hypothesis, its one or more references."""
        metric = self._metrics[name]
        pairs = zip(map(metric._preprocess_segment, hypotheses), map(tuple, references), strict=True)
        lines: Any
        if isinstance(metric, BLEU):
            lines = [
                metric._compute_segment_statistics(text, self._prepared(name, own)) for text, own in pairs
            ]
        elif name == "TER":
            lines = [self._ter(text, own) for text, own in pairs]
        else:
            lines = self._chrf(metric, *zip(*pairs, strict=True))
        numbers = set(map(len, references))
        metric.num_refs = numbers.pop() if len(numbers) == 1 else -1
        by_line = _formula(BLEU(effective_order=True)) if isinstance(metric, BLEU) else None
        return Counts(np.array(lines, float), _formula(metric), str(metric.get_signature()), by_line)

    def _chrf(self, metric: CHRF, hypotheses: tuple[str, ...], references: Sequence[Sequence[str]]) -> Any:
        """Each line takes the reference that suits it best. One that has too few repeats its last."""
        each = []
        for index in range(max(map(len, references))):
            wanted = tuple(metric._preprocess_segment(own[min(index, len(own) - 1)]) for own in references)
            words = [chrf.word_counts(hypotheses, wanted)] if metric.word_order else []
            each.append(np.hstack([self._characters(hypotheses, wanted), *words]).tolist())
        return [max(line, key=metric._compute_f_score) for line in zip(*each, strict=True)]

    def _ter(self, hypothesis: str, references: tuple[str, ...]) -> list[float]:
        edits, lengths = zip(*(self._edits(hypothesis, one) for one in references), strict=True)
        return [min(edits), sum(lengths) / len(lengths)]

    def _count_edits(self, hypothesis: str, reference: str) -> tuple[int, int]:
        [words] = self._prepared("TER", (reference,))["ref_words"]
        return ter.edits(hypothesis.split(), words), len(words)

    def _prepare(self, name: str, references: tuple[str, ...]) -> dict[str, Any]:
        return self._metrics[name]._cache_references([[reference] for reference in references])[0]


def _formula(metric: Any) -> Callable[[list[Any]], float]:
    return lambda total: metric._compute_score_from_stats(total).score
