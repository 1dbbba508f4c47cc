"""Set a model beside the earlier models of its name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parlata.models.store.versions import CONDITION, Shelf, Version
from parlata.report.score_tables import ScoreTable

_METRIC = "chrF"


def history(model: Path, store: Path, tables: list[ScoreTable]) -> dict[str, Any]:
    """The model and its other versions, each with its chrF wherever the model itself is first judged.

    A score counts only if its signature is the present one's, which includes the test set's hash.
    """
    present = Version(model)
    judged = [table for table in tables if table.is_whole and model.name in table.own_models]
    rows = [table.cells[model.name, _METRIC] for table in judged]
    others = [version for version in Shelf(store, model.name).versions() if version.id != present.id]
    return {
        "tests": [table.label for table in judged],
        "present": _described(present) | {"scores": [row["score"] for row in rows]},
        "others": [
            _described(version)
            | {"trained": version.trained, "scores": [_beside(row, version) for row in rows]}
            for version in others
        ],
    }


def setbacks(histories: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Where another version lies above the whole interval of the present one."""
    for name, told in histories.items():
        for version in told["others"]:
            for test, score in zip(told["tests"], version["scores"], strict=True):
                if score and score["is_above"]:
                    yield f"{name} on {test}: version {version['id']} has {score['gap']:.1f} chrF more."


def restorations(models: list[Path], store: Path) -> Iterator[str]:
    for model in models:
        if version := Shelf(store, model.name).restored():
            yield (
                f"{model.name} is the restored version {version.id}. It does not follow the present recipe "
                "or corpus, and its training text was guarded only against the test sets of its day."
            )


def _described(version: Version) -> dict[str, Any]:
    stages = version.record["stages"]
    return {"id": version.id, "data": version.data_hash, "pairs": stages[-1]["pairs"] if stages else 0}


def _beside(row: dict[str, str], version: Version) -> dict[str, Any] | None:
    for old in version.scores:
        if all(old[key] == row[key] for key in CONDITION):
            score = float(old["score"])
            return {
                "score": old["score"],
                "gap": score - float(row["score"]),
                "is_above": score > float(row["high"]),
            }
    return None
