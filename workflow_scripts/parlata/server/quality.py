"""How good a model was measured to be. Scores of an earlier model in the same place are never shown."""

from pathlib import Path
from typing import Literal, NamedTuple

from parlata.config.base import BASELINE
from parlata.evaluate.columns import ALL
from parlata.io.tables import read_table
from parlata.models.phrases import PHRASES
from parlata.models.store.versions import Shelf, Version
from parlata.models.vocabulary import RECORD
from parlata.report.score_tables import Row, read_score_tables

_METRIC, _SCORES, _COMPARISONS = "chrF", "scores.tsv", "comparisons.tsv"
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
    if "phrases" in version.record and not (model / PHRASES).is_dir():
        return []  # They were withheld from this export, which is thus not the model that was scored.
    if (model / _COMPARISONS).exists():  # An export brings its own.
        return _compared(model, version.record["name"])
    if all((results / name).exists() for name in (_SCORES, _COMPARISONS)) and _is_scored(version, store):
        return _compared(results, model.name)
    # A version in the store has its own rows alone, and the latest of each test set comes last.
    rows = [row for row in version.scores if _is_main(row) and row["model"] != BASELINE]
    spaces = {(row["test_set"], row["direction"]): row["space"] for row in reversed(rows)}
    latest = {
        task: row for row in rows if spaces[task := (row["test_set"], row["direction"])] == row["space"]
    }
    return [_measurement(row, None, "untested") for row in latest.values()]


def _is_main(row: Row) -> bool:
    return (row["metric"], row["references"], row["subset"]) == (_METRIC, ALL, ALL)


def _is_scored(version: Version, store: Path | None) -> bool:
    """Whether the scores in the results are of this model, and not of one that it replaced."""
    model, scores = version.folder, version.folder.parent.parent / _SCORES
    # A restored model's files keep their old dates, but its folder is new.
    if scores.stat().st_mtime >= max(path.stat().st_mtime for path in (model, model / RECORD)):
        return model.parent.name == "models"
    # Copying a project dates its files in no particular order.
    kept = Version(Shelf(store, model.name).folder / version.id).scores if store else []
    return all(row in kept for row in read_table(scores) if row["model"] == model.name)


def _compared(folder: Path, name: str) -> list[Measurement]:
    found = []
    for table in read_score_tables(folder / _SCORES, folder / _COMPARISONS):
        if table.is_whole and name in table.own_models:
            is_ahead = table.leads_copying(name)
            verdict: Verdict = "better" if table.beats_copying(name) else "unclear" if is_ahead else "worse"
            found.append(_measurement(table.cells[name, _METRIC], table.score(BASELINE, _METRIC), verdict))
    return found


def _measurement(row: Row, copying: float | None, verdict: Verdict) -> Measurement:
    score, low, high = (float(row[key]) for key in ("score", "low", "high"))
    return Measurement(row["test_set"], row["direction"], score, low, high, copying, verdict)
