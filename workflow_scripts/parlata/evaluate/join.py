"""A language's tables of scores, from those of its test sets."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev

from parlata.evaluate import columns
from parlata.io.tables import read_table, write_table


def join_scores(
    score_parts: list[Path],
    comparison_parts: list[Path],
    recipes: dict[str, str],
    bases: list[tuple[str, str, str]],
    scores: Path,
    comparisons: Path,
    seeds: Path,
    forgetting: Path,
) -> None:
    """`bases` lists each model with a direction that it was not trained in, and its untrained base."""
    scored = [row for part in score_parts for row in read_table(part)]
    compared = [row for part in comparison_parts for row in read_table(part)]
    forgotten = [row for row in compared if (row["model"], row["direction"], row["against"]) in bases]
    write_table(scores, columns.SCORES, (list(row.values()) for row in scored))
    write_table(comparisons, columns.COMPARISONS, (list(row.values()) for row in compared))
    write_table(forgetting, columns.COMPARISONS, (list(row.values()) for row in forgotten))
    write_table(seeds, columns.SEEDS, _over_seeds(scored, recipes))


def _over_seeds(scored: list[dict[str, str]], recipes: dict[str, str]) -> Iterator[list[str]]:
    groups = defaultdict(list)
    for row in scored:
        if recipe := recipes.get(row["model"]):
            groups[recipe, *(row[key] for key in columns.CONDITION), row["metric"]].append(row["score"])
    for labels, written in groups.items():
        if len(written) > 1:
            values, decimals = list(map(float, written)), len(written[0].partition(".")[2])
            figures = fmean(values), stdev(values), min(values), max(values)
            yield [*labels, str(len(values)), *(f"{figure:.{decimals}f}" for figure in figures)]
