"""The lines that a run ends with."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from parlata.config.base import BASELINE
from parlata.io.files import read_json
from parlata.io.notes import Notes
from parlata.io.tables import count_rows, read_table
from parlata.planning.corpora import Corpora
from parlata.report.score_tables import ScoreTable, read_score_tables
from parlata.runtime.logs import logged_error

DETAIL = 1000  # The rank of what brief output leaves to the log, whatever room it has.
_MOST_WARNINGS = 3
_LONGEST_FINDING = 200


class Line(NamedTuple):
    rank: int  # Where room is short, lines of a higher rank give way. Those of a list rank ever higher.
    text: str


def language_summary(corpora: Corpora, omissions: list[str], built: Collection[Path]) -> Iterator[Line]:
    """What is in a language's results, and what the user should know about it.

    `built` holds the outputs of the run's jobs, up-to-date ones too. Other scores and reports may be stale.
    """
    folder = Path(corpora.folder)
    warnings = [*ranked(1, omissions), *_warnings(corpora, built)]
    yield from ranked(4, _source_counts(corpora))
    yield from ranked(1, _corpus_counts(corpora))
    if folder / "scores.tsv" in built:
        yield from ranked(2, _scores(folder))
        yield Line(5, f"all scores: {folder / 'scores.tsv'}")
    yield from _findings(folder, built, [line.text for line in warnings])
    yield from (Line(rank, f"! {text}") for rank, text in warnings)


def failures(logs: Iterable[Path], since: float) -> Iterator[str]:
    """The error that each of these logs ends with, if it was written in this run."""
    for log in logs:
        if log.exists() and log.stat().st_mtime >= since and (message := logged_error(log)):
            yield f"{message}\n  (log: {log})"


def ranked(first: int, texts: Iterable[str]) -> Iterator[Line]:
    return (Line(rank, text) for rank, text in enumerate(texts, start=first))


def _source_counts(corpora: Corpora) -> Iterator[str]:
    for name in corpora.sources:
        if outcomes := _outcomes(Path(corpora.folder, "sources", name, "cleaning.json")):
            yield f"source {name}: {outcomes.pop('kept', 0):,} pairs kept{_losses(outcomes, 'rejected')}"


def _corpus_counts(corpora: Corpora) -> Iterator[str]:
    for pair in corpora.pairs:
        outcomes = _outcomes(Path(corpora.table(pair, "train.json")))
        valid, test = (Path(corpora.table(pair, f"{part}.tsv")) for part in ("valid", "test"))
        if outcomes and test.exists():
            del outcomes["held_out"]  # Those are the other two parts.
            sizes = (
                f"{outcomes.pop('kept', 0):,} train, {count_rows(valid):,} valid, {count_rows(test):,} test"
            )
            yield f"corpus {'-'.join(pair)}: {sizes}{_losses(outcomes, 'removed')}"


def _outcomes(notes: Path) -> Counter[str]:
    return +Notes.read(filter(Path.exists, [notes])).counts["pairs"]


def _losses(outcomes: Counter[str], fate: str) -> str:
    reasons = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.most_common())
    return f", {outcomes.total():,} {fate} ({reasons})" if outcomes else ""


def _warnings(corpora: Corpora, built: Collection[Path]) -> Iterator[Line]:
    """Those of the jobs' notes, which need no report."""
    folder = Path(corpora.folder)
    steps = ("pages.json", "reading.json", "cleaning.json")
    files = {f"source {name}": [folder / "sources" / name / x for x in steps] for name in corpora.sources}
    files["review"] = [path for path in [folder / "review/reading.json"] if path in built]
    files |= {f"corpus {'-'.join(pair)}": [Path(corpora.table(pair, "split.json"))] for pair in corpora.pairs}
    files |= {f"test set {name}": [folder / "test_sets" / f"{name}.json"] for name in corpora.entry.test_sets}
    for label, paths in files.items():
        warnings = Notes.read(filter(Path.exists, paths)).warnings
        for number, warning in enumerate(warnings):
            yield Line(2 + number if number < _MOST_WARNINGS else DETAIL, f"{label}: {warning}")
        if len(warnings) > _MOST_WARNINGS:
            yield Line(2, f"{label}: {len(warnings)} warnings in all")


def _findings(folder: Path, built: Collection[Path], said: list[str]) -> Iterator[Line]:
    """A line for each warning that the report opens with, unless another line says it."""
    files = [path for path in (folder / "findings.json", folder / "corpus/summary.json") if path in built]
    found = [one for path in files[:1] for one in read_json(path)["findings"]]
    for rank, level in enumerate(("alert", "warning")):
        for one in (one for one in found if one["level"] == level):
            details = [detail for detail in one["details"] if not any(line.endswith(detail) for line in said)]
            if (level, one["section"]) == ("alert", "scores"):  # The scores stand just above.
                yield Line(rank, f"! {one['title']}.")
            elif details:
                more = f" (and {len(details) - 1} more)" * (len(details) > 1)
                yield Line(rank, f"! {one['title']}: {shorten(details[0], _LONGEST_FINDING)}{more}")


def _scores(folder: Path) -> Iterator[str]:
    """chrF of each system, with the paired test's verdict against copying."""
    for table in read_score_tables(folder / "scores.tsv", folder / "comparisons.tsv"):
        if table.is_main:
            listed = (_with_verdict(table, model) for model in (BASELINE, *table.own_models))
            yield f"chrF on {table.label}: {', '.join(listed)}"


def _with_verdict(table: ScoreTable, model: str) -> str:
    said = f"{model} {table.score(model, 'chrF'):.1f}"
    if model == BASELINE:
        return said
    if table.beats_copying(model):
        return f"{said} (beats copying)"
    return f"{said} ({'not clearly' if table.leads_copying(model) else 'no'} better than copying)"


def handouts(corpora: Corpora, built: Collection[Path]) -> Iterator[str]:
    """What the run made for people to open."""
    folder = Path(corpora.folder)
    reports = [path for path in (folder / "report.html", folder / "corpus/report.html") if path in built]
    yield from (f"report: {path}" for path in reports[:1])
    names = [path.relative_to(folder) for path in built]
    if proofs := sorted(folder / name for name in names if name.match("sources/*/proofs/*")):
        places = dict.fromkeys(path.parent for path in proofs) if proofs[1:] else proofs
        yield f"proof sheets: {', '.join(map(str, places))}"
    for kind in ("review", "rating"):
        if listings := sorted(folder / name for name in names if name.match(f"{kind}/sheets/*.tsv")):
            sheets = [row["sheet"] for listing in listings for row in read_table(listing)]
            more = f", and {len(sheets) - 1} more beside it" * (len(sheets) > 1)
            yield f"to send: {sheets[0]}{more}" if sheets else f"nothing is left to send for {kind}"
            yield f"put filled sheets in {corpora.store}/{kind}/returned"
    for place, label in (("release", "release"), ("exports", "exported models")):
        if any(name.is_relative_to(place) for name in names):
            yield f"{label}: {folder / place}"
