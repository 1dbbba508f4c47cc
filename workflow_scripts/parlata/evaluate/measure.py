"""The systems' outputs for a test set, measured in each spelling space."""

from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.evaluate import columns
from parlata.evaluate.checks import Checks
from parlata.evaluate.conditions import Selection, spaces_to_score
from parlata.evaluate.metrics import Counts, Scorer
from parlata.evaluate.tokenizers import Spacing, spacing_of
from parlata.io.files import short_digest
from parlata.io.tables import Languages
from parlata.text.spelling import Space, respell

Measured = dict[str, dict[str, Counts]]  # By metric, then by system.


class Outputs:
    def __init__(
        self,
        sources: list[str],
        references: list[list[str]],
        direction: Languages,
        texts: dict[str, list[str]],
        writes: dict[str, Space],
        options: dict[str, bool],
        pieces: Path | None = None,
    ) -> None:
        """`texts` and `writes` are by system. The baseline, which copies the sources, is added first."""
        self._sources, self._references, self._language = sources, references, direction[1]
        self._texts = {BASELINE: sources, **texts}
        self._writes: dict[str, Space] = {BASELINE: "raw", **writes}
        self._scorer = Scorer(**options, spacing=spacing_of(row[0] for row in references), pieces=pieces)
        self._tokenized_scorer = Scorer(**options, spacing=Spacing.TOKENIZED, pieces=None)
        self._checks = Checks(sources, references, direction)
        self._in_space = cache(self._respelled)
        self.spaces = spaces_to_score(self._language, self._writes)

    def measure(self, space: Space, selection: Selection) -> tuple[Measured, str]:
        """The counts, and a hash of the sources and references that the selection scores."""
        scorer = self._tokenized_scorer if space == "tokenized" else self._scorer
        texts, every_reference = self._in_space(space)
        references = selection.references_of(every_reference)
        measured: Measured = defaultdict(dict)
        for metric in columns.CHRF_METRICS if space == "folded" else scorer.names:
            measured[metric] = {model: scorer.counts(metric, own, references) for model, own in texts.items()}
        # The checks are made only in the spaces in which some system is first scored.
        if selection.is_whole and space != "std" and space in self._writes.values():
            for model, own in texts.items():
                for check, counts in self._checks.counts(own, texts[BASELINE], scorer).items():
                    measured[check][model] = counts
        return measured, short_digest(
            *(self._sources[line] for line in selection.lines),
            *("\t".join(references[line]) for line in selection.lines),
        )

    def _respelled(self, space: Space) -> tuple[dict[str, list[str]], list[list[str]]]:
        texts = {
            model: respell(
                self._texts[model], self._language, "raw" if self._writes[model] == "tokenized" else space
            )
            for model in self.spaces[space]
        }
        flat = iter(respell([text for row in self._references for text in row], self._language, space))
        return texts, [list(islice(flat, len(row))) for row in self._references]
