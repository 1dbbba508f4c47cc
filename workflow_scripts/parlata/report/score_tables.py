"""The scores, cut into tables within which every figure can be compared with the others in its column."""

from collections.abc import Collection
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.evaluate import columns
from parlata.evaluate.columns import ALL, RAW
from parlata.io.tables import read_table

Row = dict[str, str]


@dataclass
class ScoreTable:
    test_set: str
    direction: str
    space: str
    references: str
    subset: str
    error_metrics: Collection[str] = ()
    cells: dict[tuple[str, str], Row] = field(default_factory=dict)  # By model and metric.
    tests: dict[tuple[str, str, str], Row] = field(default_factory=dict)  # By model, against and metric.
    seeds: dict[tuple[str, str], Row] = field(default_factory=dict)  # By recipe and metric.
    own_models: list[str] = field(default_factory=list)  # Those that no earlier table scores.

    @property
    def task(self) -> tuple[str, str]:
        return self.test_set, self.direction

    @property
    def is_whole(self) -> bool:
        return self.references == self.subset == ALL

    @property
    def is_main(self) -> bool:
        """Whether it is where some system is first judged."""
        return self.is_whole and (self.space == RAW or bool(self.own_models))

    @property
    def label(self) -> str:
        return f"{self.test_set} {self.direction}" + (f" ({self.space})" if self.space != RAW else "")

    @property
    def conditions(self) -> str:
        references = "all references" if self.references == ALL else f"reference {self.references}"
        lines = {ALL: "all lines", "complete": "lines with every reference"}.get(
            self.subset, f"lines {self.subset.replace('_', ' ', 2)}"
        )
        return f"{self.space} text, {references}, {lines}"

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for model, _ in self.cells))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((model, against) for model, against, _ in self.tests))

    @property
    def recipes(self) -> dict[str, str]:
        """Those with several seeds, and how many."""
        return {recipe: row["seeds"] for (recipe, _), row in self.seeds.items()}

    @property
    def signatures(self) -> dict[str, str]:
        return {metric: row["signature"] for (_, metric), row in self.cells.items()}

    @property
    def metrics(self) -> list[str]:
        return [metric for metric in self.signatures if metric not in columns.CHECKS]

    @property
    def checks(self) -> list[str]:
        return [metric for metric in self.signatures if metric in columns.CHECKS]

    def score(self, model: str, metric: str) -> float:
        return float(self.cells[model, metric]["score"])

    def counts_errors(self, metric: str) -> bool:
        return metric == "TER" or metric in self.error_metrics

    def is_best(self, model: str, metric: str) -> bool:
        scores = [self.score(*key) for key in self.cells if key[1] == metric]
        best = min(scores) if self.counts_errors(metric) else max(scores)
        return metric not in columns.CHECKS and len(set(scores)) > 1 and self.score(model, metric) == best

    def verdict(self, model: str, metric: str) -> str:
        """Against copying; empty where there is no test."""
        return self.tests.get((model, BASELINE, metric), {}).get("verdict", "")

    def leads_copying(self, model: str) -> bool:
        """Clearly or not."""
        return all(
            self.score(model, metric) > self.score(BASELINE, metric) for metric in columns.CHRF_METRICS
        )

    def beats_copying(self, model: str) -> bool:
        return all(self.verdict(model, metric) == columns.BETTER for metric in columns.CHRF_METRICS)


def read_score_tables(
    scores: Path, comparisons: Path, seeds: Path | None = None, error_metrics: Collection[str] = ()
) -> list[ScoreTable]:
    tables: dict[tuple[str, ...], ScoreTable] = {}

    def table_of(row: Row) -> ScoreTable:
        key = itemgetter(*columns.CONDITION)(row)
        if key not in tables:
            tables[key] = ScoreTable(*key)
            tables[key].error_metrics = error_metrics
        return tables[key]

    met = set()
    for row in read_table(scores):
        table, model = table_of(row), row["model"]
        table.cells[model, row["metric"]] = row
        if model != BASELINE and (table.task, model) not in met:
            met.add((table.task, model))
            table.own_models.append(model)
    for row in read_table(comparisons):
        table_of(row).tests[row["model"], row["against"], row["metric"]] = row
    for row in read_table(seeds) if seeds else ():
        table_of(row).seeds[row["recipe"], row["metric"]] = row
    return list(tables.values())


def rounded(figure: str) -> str:
    """An interval's end, with one decimal fewer. A score is never rounded twice, which could shift it."""
    return f"{float(figure):z.{len(figure.partition('.')[2]) - 1}f}"
