"""Score every system on one test set in one direction."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.evaluate import columns
from parlata.evaluate.bootstrap import Bootstrap, Comparison, compare
from parlata.evaluate.columns import ALL, RAW
from parlata.evaluate.conditions import selections
from parlata.evaluate.measure import Measured, Outputs
from parlata.evaluate.metrics import Counts
from parlata.evaluate.outside import computed_scores, given_scores, read_outputs
from parlata.io.notes import Notes
from parlata.io.tables import Languages, read_sources, read_table, read_versions, write_table
from parlata.runtime.progress import progress
from parlata.text.spelling import Space

Rows = list[list[str]]


def score_test_set(
    name: str,
    table: Path,
    direction: Languages,
    writes: dict[str, Space],
    translations: list[Path],
    reference_names: list[str],
    seen: list[Path],
    seen_by: list[str],
    comet: list[Path],
    comet_model: str | None,
    metric_tables: list[Path],
    lower_is_better: dict[str, bool],
    options: dict[str, bool],
    scores: Path,
    comparisons: Path,
    sentences: Path,
    notes: Path,
    pieces: Path | None = None,
) -> None:
    """`writes` names the systems of `translations`, and `lower_is_better` the metrics of `metric_tables`."""
    sources, references = read_sources(table, direction), read_versions(table, direction[1])
    noted = Notes()
    noted.count("lines", "scored", len(sources))
    texts = {
        model: read_outputs(path, table, len(sources))
        for model, path in zip(writes, translations, strict=True)
    }
    outputs = Outputs(sources, references, direction, texts, writes, options, pieces)
    outside = {columns.COMET: computed_scores(comet[0], f"model:{comet_model}")} if comet else {}
    for metric, path in zip(lower_is_better, metric_tables, strict=True):
        outside[metric] = given_scores(path, [BASELINE, *writes], sources, noted)
    seen_lines = {
        model: {int(row["line"]) - 1 for row in read_table(path)}
        for model, path in zip(seen_by, seen, strict=True)
    }

    score_rows: Rows = []
    comparison_rows: Rows = []
    sentence_rows: Rows = []
    conditions = list(
        product(outputs.spaces, selections(table, references, reference_names, seen_lines, noted))
    )
    for space, selection in progress(conditions, f"Scoring {name}", unit=" tables"):
        measured, test_hash = outputs.measure(space, selection)
        if space == RAW and selection.references == ALL:
            for metric, counted in outside.items():
                measured[metric] = {
                    model: counted[model] for model in outputs.spaces[space] if model in counted
                }
        if selection.is_whole and space in (RAW, "folded"):
            sentence_rows += _by_sentence(measured, "" if space == RAW else "_folded")

        condition = [name, "-".join(direction), space, selection.references, selection.subset]
        bootstrap = Bootstrap(selection.lines, len(outputs.spaces[space]))
        for metric, counted in measured.items():
            estimates = {model: bootstrap.estimate(counts) for model, counts in counted.items()}
            for model, counts in counted.items():
                figures = _figures(counts, estimates[model].value, *estimates[model].interval)
                score_rows.append(
                    [model, *condition, metric, *figures, f"{counts.signature}|test:{test_hash}"]
                )
            for found in compare(estimates) if metric not in columns.CHECKS else ():
                verdict = _verdict(found, lower_is_better.get(metric, metric == "TER"), len(selection.lines))
                figures = _figures(counted[found.model], found.difference.value, *found.difference.interval)
                outcome = [*figures, f"{found.p:.4f}", f"{found.p_holm:.4f}", verdict]
                comparison_rows.append([found.model, found.against, *condition, metric, *outcome])

    write_table(scores, columns.SCORES, score_rows)
    write_table(comparisons, columns.COMPARISONS, comparison_rows)
    write_table(sentences, columns.SENTENCES, sentence_rows)
    noted.write(notes)


def _figures(counts: Counts, *values: float) -> list[str]:
    return [f"{value:z.{counts.decimals}f}" for value in values]


def _verdict(found: Comparison, lower_is_better: bool, lines: int) -> str:
    if found.p_holm >= columns.SIGNIFICANCE or lines < columns.FEWEST_LINES:
        return columns.UNCLEAR
    return columns.BETTER if (found.difference.value < 0) == lower_is_better else columns.WORSE


def _by_sentence(measured: Measured, suffix: str) -> Iterator[list[str]]:
    for metric, counted in measured.items():
        for model, counts in counted.items():
            for line, score in enumerate(_figures(counts, *counts.line_scores()), start=1):
                yield [model, str(line), metric + suffix, score]
