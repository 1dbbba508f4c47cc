"""The store's folders of frozen validation and test sets, one for each version."""

import json
import shlex
from pathlib import Path
from typing import Any

from parlata.errors import ParlataError
from parlata.io.files import file_digest, read_lines, write_json, written_aside

FORMAT = 1
_MANIFEST, _DOCUMENTS, _SETS = "manifest.json", "held_out_documents.txt", ("valid.tsv", "test.tsv")


def check_kept(corpus: Path, store: Path, version: int) -> None:
    """Refuse to draw new sets over the last copy of the old ones.

    Call it while the DAG is built: Snakemake deletes the copy in `corpus` before the job starts.
    """
    copy, frozen = corpus / "test.tsv", store / f"v{version}"
    if not copy.exists() or any(frozen.glob("*")):
        return
    if file_digest(copy) not in map(file_digest, store.glob("v*/test.tsv")):
        files = [str(corpus / name) for name in (*_SETS, _DOCUMENTS)]
        put_back = f"{shlex.join(['mkdir', '-p', str(frozen)])} && {shlex.join(['cp', *files, str(frozen)])}"
        raise ParlataError(
            f"{copy} is a frozen test set, but its original is missing from the store, {store}. "
            "Scores on a new set could not be compared with earlier ones, so nothing was run. To go on:\n"
            "  - Restore the store from a copy, or set `store` in the config to where it now is.\n"
            f"  - Or freeze the same sets again from the results: {put_back}\n"
            f"  - Or, to draw new sets and lose these, delete {corpus}."
        )


def write_manifest(frozen: Path, documents: list[str], by_sentence: list[str], **about: Any) -> None:
    digests = {name: file_digest(frozen / name) for name in _SETS}
    manifest = {"format": FORMAT, "sha256": digests, "documents": documents, "by_sentence": by_sentence}
    with written_aside(frozen / _MANIFEST) as aside:
        write_json(aside, manifest | about)


def verified_manifest(frozen: Path) -> dict[str, Any]:
    advice = "Restore it from a copy, or raise split.version to draw new sets."
    try:
        if (frozen / _DOCUMENTS).exists() and not (frozen / _MANIFEST).exists():  # Put back from the results.
            write_manifest(frozen, list(read_lines(frozen / _DOCUMENTS)), [])
        manifest = json.loads((frozen / _MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise ParlataError(f"{frozen} was written by a newer Parlata. Upgrade to read it.")
        for name, digest in manifest["sha256"].items():
            if file_digest(frozen / name) != digest:
                raise ParlataError(f"{frozen / name} has changed since it was frozen. {advice}")
    except (OSError, ValueError, KeyError) as error:
        raise ParlataError(f"The frozen split in {frozen} is damaged ({error}). {advice}") from error
    return manifest
