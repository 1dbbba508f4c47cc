"""The lines that a run ends with."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.report.score_tables import ScoreTable, read_score_tables

_MOST_WARNINGS = 20


def language_summary(
    folder: Path, sources: Iterable[str], corpora: Iterable[str], test_sets: Iterable[str]
) -> Iterator[str]:
    """What is in a language's results folder, and what the user should know about it."""
    for name in sources:
        place = folder / "sources" / name
        steps = [place / "pages.json", place / "reading.json", place / "cleaning.json"]
        yield from _noted(f"source {name}", steps, [place / "cleaning.json"])
    yield from _noted("review", [folder / "review" / "reading.json"], [])
    for name in corpora:
        place = folder / "corpus" / name
        yield from _noted(f"corpus {name}", [place / "split.json"], [place / "train.json"])
    for name in test_sets:
        yield from _noted(f"test set {name}", [folder / "test_sets" / f"{name}.json"], [])


def _noted(label: str, warning_files: list[Path], count_files: list[Path]) -> Iterator[str]:
    if outcomes := +Notes.read(filter(Path.exists, count_files)).counts["pairs"]:
        kept = outcomes.pop("kept", 0)
        lost = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())
        yield f"{label}: {kept} pairs kept" + (f" ({lost})" if lost else "")
    warnings = Notes.read(filter(Path.exists, warning_files)).warnings
    for warning in warnings[:_MOST_WARNINGS]:
        yield f"{label}: {warning}"
    if len(warnings) > _MOST_WARNINGS:
        yield f"{label}: {len(warnings) - _MOST_WARNINGS} more warnings are in {warning_files[0].parent}"


def score_summary(folder: Path) -> Iterator[str]:
    """chrF of each system, with a word on any that is not shown to beat copying."""
    for table in read_score_tables(folder / "scores.tsv", folder / "comparisons.tsv"):
        if table.is_main:
            listed = (_with_verdict(table, model) for model in (BASELINE, *table.own_models))
            yield f"chrF on {table.label}: {', '.join(listed)}"
    yield f"all scores: {folder / 'scores.tsv'}"


def _with_verdict(table: ScoreTable, model: str) -> str:
    said = f"{model} {table.score(model, 'chrF'):.1f}"
    if model == BASELINE or table.beats_copying(model):
        return said
    return f"{said} ({'not clearly' if table.leads_copying(model) else 'no'} better than copying)"


def failures(logs: Iterable[Path], since: float) -> Iterator[str]:
    """The error that each of these logs ends with, if it was written in this run."""
    for log in logs:
        if log.exists() and log.stat().st_mtime >= since:
            _, found, message = "\n".join(read_lines(log)).rpartition(" ERROR ")
            if found:
                yield f"{message}\n  (log: {log})"
