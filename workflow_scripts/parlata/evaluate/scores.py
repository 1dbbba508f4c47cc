"""Score every system on one test set in one direction."""

from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from parlata.config.load import BASELINE
from parlata.evaluate import columns
from parlata.evaluate.bootstrap import Bootstrap, Comparison, compare
from parlata.evaluate.checks import Checks
from parlata.evaluate.columns import ALL, RAW
from parlata.evaluate.conditions import selections, spaces_to_score
from parlata.evaluate.metrics import Counts, Scorer
from parlata.evaluate.outside import computed_scores, given_scores, read_outputs, read_sources
from parlata.files import short_digest
from parlata.notes import Notes
from parlata.progress import progress
from parlata.tables import Languages, read_table, read_versions, table_writer, write_table
from parlata.text.spelling import Space, respell

Measured = dict[str, dict[str, Counts]]  # By metric, then by system.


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
) -> None:
    """`writes` names the systems of `translations`, and `lower_is_better` the metrics of `metric_tables`."""
    noted, target = Notes(), direction[1]
    sources, references = read_sources(table, direction), read_versions(table, target)
    noted.count("lines", "scored", len(sources))
    outputs = {BASELINE: sources} | {
        model: read_outputs(path, table, len(sources))
        for model, path in zip(writes, translations, strict=True)
    }
    writes = {BASELINE: "raw"} | writes
    in_space = spaces_to_score(target, writes)
    outside: Measured = {columns.COMET: computed_scores(path, f"model:{comet_model}") for path in comet}
    for metric, path in zip(lower_is_better, metric_tables, strict=True):
        outside[metric] = given_scores(path, list(outputs), sources, noted)
    seen_lines = {
        model: {int(row["line"]) - 1 for row in read_table(path)}
        for model, path in zip(seen_by, seen, strict=True)
    }
    chosen = list(selections(table, references, reference_names, seen_lines, noted))
    scorers = {tokenized: Scorer(**options, tokenized=tokenized) for tokenized in (False, True)}
    checks = Checks(sources, references, direction)
    by_line: Measured = {}

    with (
        table_writer(scores, columns.SCORES) as write_score,
        table_writer(comparisons, columns.COMPARISONS) as write_comparison,
    ):
        for space, selection in progress(list(product(in_space, chosen)), f"Scoring {name}", unit=" tables"):
            scorer = scorers[space == "tokenized"]
            texts = {
                model: outputs[model]
                if writes[model] == "tokenized"
                else respell(outputs[model], target, space)
                for model in in_space[space]
            }
            wanted = _respelled(selection.references_of(references), target, space)
            measured: Measured = {
                metric: {model: scorer.counts(metric, lines, wanted) for model, lines in texts.items()}
                for metric in (columns.CHRF_METRICS if space == "folded" else columns.METRICS)
            }
            if space == RAW and selection.references == ALL:
                for metric, counted in outside.items():
                    measured[metric] = {model: counted[model] for model in texts if model in counted}
            if selection is chosen[0] and space in writes.values() and space != "std":
                for model, lines in texts.items():
                    for check, counts in checks.counts(lines, texts[BASELINE], scorer).items():
                        measured.setdefault(check, {})[model] = counts
            if selection is chosen[0] and space in (RAW, "folded"):
                by_line |= {metric + "_folded" * (space != RAW): of for metric, of in measured.items()}

            condition = [name, "-".join(direction), space, selection.references, selection.subset]
            test = short_digest(
                *(sources[line] for line in selection.lines),
                *("\t".join(wanted[line]) for line in selection.lines),
            )
            bootstrap = Bootstrap(selection.lines, len(texts))
            for metric, counted in measured.items():
                estimates = {model: bootstrap.estimate(counts) for model, counts in counted.items()}
                for model, counts in counted.items():
                    figures = _figures(counts, estimates[model].value, *estimates[model].interval)
                    write_score([model, *condition, metric, *figures, f"{counts.signature}|test:{test}"])
                for found in compare(estimates) if metric not in columns.CHECKS else ():
                    figures = _figures(
                        counted[found.model], found.difference.value, *found.difference.interval
                    )
                    verdict = _verdict(found, lower_is_better.get(metric, metric == "TER"))
                    chances = f"{found.p:.4f}", f"{found.p_holm:.4f}"
                    write_comparison(
                        [found.model, found.against, *condition, metric, *figures, *chances, verdict]
                    )
    write_table(sentences, columns.SENTENCES, _sentence_rows(by_line))
    noted.write(notes)


def _respelled(rows: list[list[str]], language: str, space: Space) -> list[list[str]]:
    texts = iter(respell([text for row in rows for text in row], language, space))
    return [list(islice(texts, len(row))) for row in rows]


def _figures(counts: Counts, *values: float) -> list[str]:
    return [f"{value:z.{counts.decimals}f}" for value in values]


def _verdict(found: Comparison, lower_is_better: bool) -> str:
    if found.p_holm >= columns.SIGNIFICANCE:
        return columns.UNCLEAR
    return columns.BETTER if (found.difference.value < 0) == lower_is_better else columns.WORSE


def _sentence_rows(measured: Measured) -> Iterator[list[str]]:
    for metric, counted in measured.items():
        for model, counts in counted.items():
            for line, score in enumerate(_figures(counts, *counts.line_scores()), start=1):
                yield [model, str(line), metric, score]
