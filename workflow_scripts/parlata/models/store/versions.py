"""Every finished model, with its recipe, its data's hash and its scores."""

import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from parlata.io.files import read_json, remove, short_digest, write_json, write_lines, written_aside
from parlata.io.tables import read_header, read_table, write_table
from parlata.models.store.stages import RECORD
from parlata.models.store.upgrade import old_checkpoints

FORMAT = 1
RESTORED = "restored.txt"
_ABOUT, _SCORES = "kept.json", "scores.tsv"
CONDITION = ("test_set", "direction", "space", "references", "subset", "metric", "signature")
# A project of release 0.3.0 may have been copied, which dates its files in no particular order.
_SECONDS_TO_COPY = 60


@dataclass(frozen=True)
class Version:
    """A model's folder, in the store or in the results."""

    folder: Path

    @cached_property
    def record(self) -> dict[str, Any]:
        return read_json(self.folder / RECORD)

    @property
    def stage_keys(self) -> list[str]:
        return [stage.get("key") or short_digest(str(stage)) for stage in self.record["stages"]]

    @property
    def id(self) -> str:
        """The same for the same weights, on any machine."""
        phrases = [self.record["phrases"]["key"]] if self.record.get("phrases") else []
        return short_digest(*dict.fromkeys([*self.stage_keys, *phrases]))[:8]

    @property
    def data_hash(self) -> str:
        """Of the tables that it was trained on. Its record has each one's SHA-256."""
        tables = (digest for stage in self.record["stages"] for digest in stage.get("tables", {}).values())
        return short_digest(*dict.fromkeys(tables))[:8]

    @property
    def trained(self) -> datetime:
        return datetime.fromisoformat(read_json(self.folder / _ABOUT)["trained"])

    @property
    def scores(self) -> list[dict[str, str]]:
        """Its rows of every scores.tsv that it was in. A row's signature ends in its test set's hash."""
        return list(read_table(self.folder / _SCORES)) if (self.folder / _SCORES).exists() else []


class Shelf:
    """The versions of one model. `store` is the language's folder in the store."""

    def __init__(self, store: Path, name: str) -> None:
        self._store, self.name, self.folder = store, name, store / "models" / name

    def versions(self) -> list[Version]:
        """The newest first."""
        found = (Version(path.parent) for path in self.folder.glob(f"[!.]*/{_ABOUT}"))
        return sorted(found, key=lambda version: version.trained, reverse=True)

    def keep(self, model: Path, scores: Path) -> None:
        """Keep a model of the results, and its scores if they were made after it."""
        finished = _modified(model / RECORD)
        kept = Version(self.folder / Version(model).id)
        is_new = not kept.folder.exists()
        if is_new:
            with written_aside(kept.folder) as aside:
                shutil.copytree(model, aside, ignore=shutil.ignore_patterns(".*"), copy_function=link_or_copy)
                trained = datetime.fromtimestamp(finished).astimezone().isoformat()
                write_json(aside / _ABOUT, {"format": FORMAT, "trained": trained})
        elif finished > _modified(kept.folder / RECORD):
            _refresh(model, kept.folder)
        # A restored model's files keep their old dates, but its folder is new.
        arrived = max(finished, _modified(model))
        if is_new and "method" not in kept.record["stages"][-1]:
            arrived = finished - _SECONDS_TO_COPY
        if scores.exists() and _modified(scores) >= arrived:
            self._add_scores(kept, scores)

    def restored(self) -> Version | None:
        """The version that stands in for the recipe's model, if the user chose one."""
        choice = self.folder / RESTORED
        return Version(self.folder / choice.read_text().strip()) if choice.exists() else None

    def restore(self, version: Version | None) -> None:
        if version is None:
            remove(self.folder / RESTORED)
        else:
            with written_aside(self.folder / RESTORED) as aside:
                write_lines(aside, [version.id])

    def delete(self, version: Version) -> None:
        """Its stages go too, but for those that another model shares."""
        keys = set(version.stage_keys)
        remove(version.folder / _ABOUT)
        remove(version.folder)
        for shelf in shelves(self._store):
            keys.difference_update(*(other.stage_keys for other in shelf.versions()))
        for key in keys:
            for path in (self._store / "stages" / key, *old_checkpoints(key, self._store)):
                remove(path)

    def _add_scores(self, kept: Version, scores: Path) -> None:
        new = [row for row in read_table(scores) if row["model"] == self.name]
        rows = list({tuple(map(row.get, CONDITION)): row for row in (*kept.scores, *new)}.values())
        if rows != kept.scores:
            header = read_header(scores)
            with written_aside(kept.folder / _SCORES) as aside:
                write_table(aside, header, ([row.get(key, "") for key in header] for row in rows))


def shelves(store: Path) -> list[Shelf]:
    return [Shelf(store, folder.name) for folder in sorted(store.glob("models/[!.]*"))]


def trained_models(results: Path) -> dict[str, Version]:
    """The models in a language's results by name, but for untrained bases, which cost nothing to make."""
    found = (Version(record.parent) for record in sorted(results.glob(f"models/[!.]*/{RECORD}")))
    return {model.folder.name: model for model in found if model.record["stages"]}


def restore_model(choice: Path, folder: Path) -> None:
    """`choice` is the file in the store that names the restored version."""
    version = choice.with_name(choice.read_text().strip())
    shutil.copytree(
        version, folder, ignore=shutil.ignore_patterns(_ABOUT, _SCORES), copy_function=link_or_copy
    )


def _refresh(model: Path, kept: Path) -> None:
    """The same weights were finished again, perhaps with other settings for decoding."""
    with written_aside(kept) as aside:
        shutil.copytree(model, aside, ignore=shutil.ignore_patterns(".*"), copy_function=link_or_copy)
        for own in filter(Path.exists, (kept / _ABOUT, kept / _SCORES)):
            shutil.copyfile(own, aside / own.name)


def link_or_copy(source: str, destination: str) -> None:
    """A large model takes its room once, if the store is on the same disk."""
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)


def _modified(path: Path) -> float:
    return path.stat().st_mtime
