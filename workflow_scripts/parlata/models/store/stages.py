"""Keep each trained stage under a key of all that it was trained from."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from parlata.config.bases import Scratch
from parlata.config.recipes import Stage
from parlata.io.files import file_digest, read_json, remove, short_digest, write_lines, written_aside

log = logging.getLogger(__name__)
RECORD = "training.json"  # Of a vocabulary, and of a finished model.
STAGE_RECORD, STAGE_WEIGHTS = "stage.json", "weights.safetensors"
_CHECKSUM = "weights.sha256"


class Provenance(NamedTuple):
    """All that decides a stage's weights. Paths, dates, names and the code's text are no part of it."""

    method: str
    stage: Stage
    seed: int
    vocabulary: str
    earlier: list[str]  # The keys of the stages before it.
    texts: str
    mixture: list[tuple[str, float]]  # Each dataset's direction and weight.

    @property
    def key(self) -> str:
        # Without defaults, so that a release can add a setting and retrain nothing.
        return _digest(self._asdict() | {"stage": self.stage.model_dump(mode="json", exclude_defaults=True)})


def vocabulary_digest(folder: Path) -> str:
    """Of the pieces and of the model that they start, however a library lays out their files."""
    tokenizer, record = read_json(folder / "tokenizer.json"), read_json(folder / RECORD)
    shape = record.get("shape") and Scratch.model_validate(record["shape"]).model_dump(exclude_defaults=True)
    return _digest(
        [tokenizer["model"].get(key) for key in ("vocab", "merges")],
        [(token["id"], token["content"]) for token in tokenizer["added_tokens"]],
        shape or [record["base"]["revision"], record["rows_from"]],
        [read_json(path) for path in folder.glob("lemmas.json")],
    )


def keep(folder: Path, stages: Path) -> None:
    """Copy a trained stage into the store. A link would let damage to the one reach the other."""
    kept = stages / read_json(folder / STAGE_RECORD)["key"]
    if not kept.exists():
        with written_aside(kept) as aside:
            _copy(folder, aside)
            write_lines(aside / _CHECKSUM, [file_digest(folder / STAGE_WEIGHTS)])


def take(kept: Path, folder: Path) -> bool:
    """Copy a stage out of the store, if it is there and whole."""
    if not kept.exists():
        return False
    files = [kept / name for name in (STAGE_RECORD, STAGE_WEIGHTS, _CHECKSUM)]
    if not all(map(Path.exists, files)) or file_digest(files[1]) != files[2].read_text().strip():
        log.warning("%s is damaged, so the stage is trained again", kept)
        remove(kept)
        return False
    _copy(kept, folder)
    return True


def _copy(source: Path, destination: Path) -> None:
    destination.mkdir()
    for name in (STAGE_RECORD, STAGE_WEIGHTS):
        shutil.copyfile(source / name, destination / name)


def _digest(*parts: Any) -> str:
    return short_digest(json.dumps(parts, sort_keys=True))
