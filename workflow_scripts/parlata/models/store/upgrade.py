"""Take over what release 0.3.0 trained, which lies in results and checkpoints under keys of another kind.

Such a key covers the bytes of the vocabulary's files, which later releases may write differently.
So the store records the digests of those files, under the name that the vocabulary has today.
"""

from collections.abc import Iterator
from pathlib import Path

from pydantic_core import to_json

from parlata.config.recipes import Stage
from parlata.io.files import ASIDE, file_digest, read_json, remove, short_digest, write_json, written_aside
from parlata.models.store.stages import STAGE_RECORD, Provenance, keep, vocabulary_digest

_OLD_NAME = "[0-9a-f]" * 16
_VOCABULARIES = "vocabularies-0.3.0"


def adopt_stages(training: Path, store: Path) -> None:
    """Move them from a language's training folder into its store."""
    for vocabulary in list(training.glob(f"vocabularies/{_OLD_NAME}")):
        _record(vocabulary, store)
        _discard(vocabulary)
    for stage in list(training.glob(f"stages/{_OLD_NAME}")):
        keep(stage, store / "stages")
        _discard(stage)


def old_key(provenance: Provenance, vocabulary: Path, store: Path) -> str | None:
    """The key under which 0.3.0 trained or began this very stage, if it did."""
    recorded = (store / "stages" / _VOCABULARIES).glob(f"{provenance.vocabulary}.*.json")
    present = _file_digests(vocabulary)
    for files in (*map(read_json, recorded), present):
        for settings in _spellings(provenance.stage, store):
            parts = settings, str(provenance.seed), *files, *provenance.earlier, provenance.texts
            key = short_digest(provenance.method, *parts)
            if (store / "stages" / key).exists() or old_checkpoints(key, store):
                if files is present:
                    _record(vocabulary, store)
                return key
    return None


def old_checkpoints(key: str, store: Path) -> list[Path]:
    return list(store.glob(f"checkpoints/{_OLD_NAME}/{key}.*.pt"))


def _spellings(stage: Stage, store: Path) -> Iterator[str]:
    """The stage's settings in JSON, as they are written today and as they were when there were fewer."""
    yield stage.model_dump_json()
    for record in map(read_json, store.glob(f"stages/{_OLD_NAME}/{STAGE_RECORD}")):
        if Stage.model_validate(record["settings"]) == stage:
            yield to_json(record["settings"]).decode()


def _file_digests(vocabulary: Path) -> list[str]:
    return [file_digest(path) for path in sorted(vocabulary.glob("[!.]*"))]


def _record(vocabulary: Path, store: Path) -> None:
    files = _file_digests(vocabulary)
    name = f"{vocabulary_digest(vocabulary)}.{short_digest(*files)}.json"
    with written_aside(store / "stages" / _VOCABULARIES / name) as aside:
        write_json(aside, files)


def _discard(folder: Path) -> None:
    """Renamed first, so that a killed run leaves no half of it to adopt."""
    remove(folder.rename(folder.with_name(f"{ASIDE}{folder.name}")))
