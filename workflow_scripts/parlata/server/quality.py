"""How good a model was measured to be. Scores of an earlier model in the same place are never shown."""

from pathlib import Path
from typing import Literal, NamedTuple

from parlata.config.base import BASELINE
from parlata.evaluate.columns import ALL
from parlata.io.tables import read_table
from parlata.models.store.versions import Shelf, Version
from parlata.models.vocabulary import RECORD
from parlata.report.score_tables import Row, read_score_tables

_METRIC = "chrF"
Verdict = Literal["better", "unclear", "worse", "untested"]  # Against copying.


class Measurement(NamedTuple):
    test_set: str
    direction: str
    score: float
    low: float
    high: float
    copying: float | None
    verdict: Verdict


def measurements(model: Path, store: Path | None) -> list[Measurement]:
    """One for each test set and direction. `store` is the language's folder in the store."""
    version, results = Version(model), model.parent.parent
    scores, comparisons = results / "scores.tsv", results / "comparisons.tsv"
    if scores.exists() and comparisons.exists() and _are_its_own(scores, version, store):
        return _compared(scores, comparisons, model.name)
    # A version in the store has its own rows alone, and the latest of each test set comes last.
    rows = [row for row in version.scores if _is_main(row) and row["model"] != BASELINE]
    spaces = {(row["test_set"], row["direction"]): row["space"] for row in reversed(rows)}
    latest = {
        task: row for row in rows if spaces[task := (row["test_set"], row["direction"])] == row["space"]
    }
    return [_measurement(row, None, "untested") for row in latest.values()]


def _is_main(row: Row) -> bool:
    return (row["metric"], row["references"], row["subset"]) == (_METRIC, ALL, ALL)


def _are_its_own(scores: Path, version: Version, store: Path | None) -> bool:
    model = version.folder
    if model.parent.name == "exports":  # A run that changes a score removes these first.
        return True
    # A restored model's files keep their old dates, but its folder is new.
    if scores.stat().st_mtime >= max(path.stat().st_mtime for path in (model, model / RECORD)):
        return model.parent.name == "models"
    # Copying a project dates its files in no particular order.
    kept = Version(Shelf(store, model.name).folder / version.id).scores if store else []
    return all(row in kept for row in read_table(scores) if row["model"] == model.name)


def _compared(scores: Path, comparisons: Path, name: str) -> list[Measurement]:
    found = []
    for table in read_score_tables(scores, comparisons):
        if table.is_whole and name in table.own_models:
            is_ahead = table.leads_copying(name)
            verdict: Verdict = "better" if table.beats_copying(name) else "unclear" if is_ahead else "worse"
            found.append(_measurement(table.cells[name, _METRIC], table.score(BASELINE, _METRIC), verdict))
    return found


def _measurement(row: Row, copying: float | None, verdict: Verdict) -> Measurement:
    score, low, high = (float(row[key]) for key in ("score", "low", "high"))
    return Measurement(row["test_set"], row["direction"], score, low, high, copying, verdict)
