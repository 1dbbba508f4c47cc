"""Tables for a paper, as CSV and as LaTeX."""

import csv
from collections.abc import Iterator
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.evaluate import columns
from parlata.io.files import write_lines
from parlata.report.score_tables import ScoreTable, read_score_tables, rounded

_MARKS = {columns.BETTER: r"$^\uparrow$", columns.WORSE: r"$^\downarrow$"}
_LEGEND = (
    r"Brackets hold 95\% bootstrap intervals. $\uparrow$, $\downarrow$: better or worse than copying the "
    r"source (paired bootstrap, Holm-corrected $p<0.05$)."
)
# Names in the config hold nothing else that LaTeX would read as more than text.
_ESCAPES = str.maketrans({"_": r"\_", "-": "{-}"})
_PREAMBLE = (
    r"\documentclass{article}",
    r"\usepackage[margin=2cm]{geometry}",
    r"\usepackage{booktabs,graphicx}",
)


def tabulate_scores(
    scores: Path, comparisons: Path, seeds: Path, error_metrics: list[str], folder: Path
) -> None:
    folder.mkdir()
    pages = []
    for table in read_score_tables(scores, comparisons, seeds, error_metrics):
        name = ".".join(getattr(table, key) for key in columns.CONDITION)
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(_csv_rows(table))
        write_lines(folder / f"{name}.tex", _latex(table, name))
        pages.append(rf"\input{{{name}.tex}}\clearpage")
    write_lines(folder / "all.tex", [*_PREAMBLE, r"\begin{document}", *pages, r"\end{document}"])


def _csv_rows(table: ScoreTable) -> Iterator[list[str]]:
    fields = {metric: ["score", "low", "high", "p_holm", "sd"] for metric in table.signatures}
    rows = {
        model: {
            metric: table.tests.get((model, BASELINE, metric), {}) | table.cells.get((model, metric), {})
            for metric in fields
        }
        for model in table.models
    }
    for recipe, count in table.recipes.items():
        spreads = {metric: table.seeds.get((recipe, metric), {}) for metric in fields}
        rows[f"{recipe} (mean of {count} seeds)"] = {
            metric: spread | {"score": spread.get("mean", "")} for metric, spread in spreads.items()
        }
    used = [
        (m, key) for m, keys in fields.items() for key in keys if any(key in row[m] for row in rows.values())
    ]
    yield ["model", *(f"{metric} {key}".removesuffix(" score") for metric, key in used)]
    for name, row in rows.items():
        yield [name, *(row[metric].get(key, "") for metric, key in used)]


def _latex(table: ScoreTable, name: str) -> Iterator[str]:
    def row(first: str, cells: list[str]) -> str:
        return " & ".join([first.translate(_ESCAPES), *cells]) + r" \\"

    yield r"% Needs \usepackage{booktabs,graphicx}. Signatures:"
    yield from (f"%   {metric}: {table.signatures[metric]!r}" for metric in table.metrics)
    yield r"\begin{table}[ht]"
    yield r"\centering"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{l{'r' * len(table.metrics)}}}"
    yield r"\toprule"
    yield row(
        "System",
        [m.translate(_ESCAPES) + " (lower is better)" * table.counts_errors(m) for m in table.metrics],
    )
    yield r"\midrule"
    for model in table.models:
        yield row(model, [_score(table, model, metric) for metric in table.metrics])
    if table.recipes:
        yield r"\midrule"
    for recipe, count in table.recipes.items():
        spreads = (table.seeds.get((recipe, metric)) for metric in table.metrics)
        cells = [rf"${s['mean']} \pm {s['sd']}$" if s else "--" for s in spreads]
        yield row(f"{recipe}, mean and SD of {count} seeds", cells)
    yield r"\bottomrule"
    yield r"\end{tabular}}"
    caption = f"{table.test_set}, {table.direction}: {table.conditions}.".translate(_ESCAPES)
    yield rf"\caption{{{caption} {_LEGEND}}}"
    yield rf"\label{{tab:{name.replace('_', '-')}}}"
    yield r"\end{table}"


def _score(table: ScoreTable, model: str, metric: str) -> str:
    if not (cell := table.cells.get((model, metric))):
        return "--"
    score, low, high = cell["score"], rounded(cell["low"]), rounded(cell["high"])
    score = rf"\mathbf{{{score}}}" if table.is_best(model, metric) else score
    return rf"${score}${_MARKS.get(table.verdict(model, metric), '')} {{\scriptsize $[{low}, {high}]$}}"
