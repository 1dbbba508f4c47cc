"""One pass over tables of pairs, however long: counts, a histogram of scores, and a few samples."""

from array import array
from bisect import insort
from collections import Counter, defaultdict
from operator import add
from pathlib import Path
from typing import Any

import numpy as np

from parlata.io.tables import read_table, table_languages
from parlata.runtime.progress import progress
from parlata.text import unmatched

KEPT = "kept"
_SAMPLES = {KEPT: 6, "leak": 8}
_SAMPLES_PER_REASON = 2
_BINS = 25


class Survey:
    def __init__(self, *tables: Path) -> None:
        self.outcomes: Counter[str] = Counter()
        self.by_source: dict[str, Counter[str]] = defaultdict(Counter)
        self._scores = {True: array("d"), False: array("d")}  # Of the kept pairs, and of the others.
        self._samples: dict[str, list[dict[str, str]]] = defaultdict(list)
        self.languages = table_languages(tables[0])
        for table in tables:
            for row in progress(read_table(table), f"Surveying {table.name}", unit=" pairs"):
                self._add(row)

    def _add(self, row: dict[str, str]) -> None:
        outcome = row.get("reason") or KEPT
        self.outcomes[outcome] += 1
        self.by_source[row.get("source", "")][outcome] += 1
        if row["score"]:
            self._scores[outcome == KEPT].append(float(row["score"]))
        # Ids are hashes, so the lowest are a fair sample that stays the same from run to run.
        samples = self._samples[outcome]
        insort(samples, row, key=lambda sample: sample["id"])
        del samples[_SAMPLES.get(outcome, _SAMPLES_PER_REASON) :]

    def samples(self, kept: bool) -> list[dict[str, Any]]:
        return [
            {key: row.get(key, "") for key in ("document", "location", "score", "reason", "detail")}
            | {"texts": self._marked(row)}
            for outcome, _ in self.outcomes.most_common()
            if (outcome == KEPT) == kept
            for row in self._samples[outcome]
        ]

    def _marked(self, row: dict[str, str]) -> dict[str, list[tuple[str, bool]]]:
        """A corpus may have its sides in another order than the source whose marks it carries."""
        marks = ("" if "source" in row else row.get(column, "") for column in unmatched.COLUMNS)
        return {
            code: unmatched.pieces(row[code], own) for code, own in zip(self.languages, marks, strict=True)
        }

    def histogram(self) -> dict[str, Any] | None:
        if not (scores := self._scores[True] + self._scores[False]):
            return None
        is_probability = min(scores) >= 0 and max(scores) <= 1
        edges = np.histogram_bin_edges(scores, _BINS, (0, 1) if is_probability else None)
        kept, lost = (np.histogram(self._scores[which], edges)[0].tolist() for which in (True, False))
        return {"edges": edges.tolist(), "kept": kept, "lost": lost, "tallest": max(map(add, kept, lost))}
