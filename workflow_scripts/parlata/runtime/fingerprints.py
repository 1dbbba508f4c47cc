"""Small files that change when the content of a user's files does, for rules to take as inputs.

Snakemake notices a file only if its date is newer, and a changed setting only while it has its records.
A fingerprint is kept with those records. So it is new both when its files have changed, whatever their
dates, and when the records are gone; Snakemake then rebuilds whatever is older than the fingerprint.
"""

import hashlib
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from xxhash import xxh3_128

from parlata.io.files import short_digest, written_aside
from parlata.runtime.disk import plain_errors

_FOLDER = Path(".snakemake", "parlata")
_ORIGIN = ".origin"


def fingerprint_of(paths: Iterable[str], results: str | None = None) -> str:
    """The path of the fingerprint, brought up to date. `results` is the folder that the job writes to."""
    names = sorted(map(str, paths))
    digests = [_digest(file) for name in names for file in sorted(files_under(Path(name)))]
    # A folder for each: Snakemake lists a folder once, and would miss a file that is put there later.
    path = _FOLDER / "inputs" / short_digest(results or "", *names) / "fingerprint"
    _keep(path, short_digest(_records(results) if results else "", *digests))
    return str(path)


def claim(results: str) -> None:
    """Mark the folder as one that the present records describe."""
    _keep(Path(results, _ORIGIN), _records(results))


def files_under(path: Path) -> Iterator[Path]:
    return filter(Path.is_file, path.rglob("*") if path.is_dir() else (path,))


@cache
def _records(results: str) -> str:
    """A name for the records of these results. It is new if the folder was last built from elsewhere."""
    path = _FOLDER / "records" / short_digest(results)
    name = _read(path)
    if not name or _read(Path(results, _ORIGIN)) not in (name, ""):
        _keep(path, name := uuid.uuid4().hex)
    return name


def _digest(file: Path) -> str:
    """A file is read again only if the disk says that it was touched; no program can set `ctime` back."""
    status, saved = file.stat(), _FOLDER / "digests" / short_digest(str(file))
    state = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
    known, _, digest = _read(saved).partition(" ")
    if known != state:
        # The job that reads an unreadable file says so.
        with suppress(PermissionError), file.open("rb") as content:
            digest = hashlib.file_digest(content, xxh3_128).hexdigest()
            _keep(saved, f"{state} {digest}")
    return digest


def _read(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def _keep(path: Path, text: str) -> None:
    if _read(path) != text:
        with plain_errors(path), written_aside(path) as aside:
            aside.write_text(text)
