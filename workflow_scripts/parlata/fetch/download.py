"""Download a file and check it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from parlata.config.base import HASHES, File
from parlata.config.formats import HTML, format_named
from parlata.errors import ParlataError
from parlata.fetch.http import Client
from parlata.io.files import file_digest


def download(
    file: File, destination: Path, downloads: Path, early: Path | None = None, advice: str = ""
) -> None:
    deliver(lambda: fetch(Client(downloads), file, destination), destination, early, advice)


def deliver(get: Callable[[], None], destination: Path, early: Path | None, advice: str) -> None:
    """Take what was fetched `early`, or else `get` it. A failure ends with the `advice`."""
    try:
        if early and early.exists():
            early.rename(destination)
        else:
            get()
    except ParlataError as error:
        raise ParlataError(f"{error} {advice}".strip()) from error.__cause__


def fetch(client: Client, file: File, destination: Path) -> None:
    """`destination` appears only whole and checked. What a killed job got so far is kept, and resumed."""
    partial = client.downloads / "partial" / file.key
    with FileLock(client.downloads / "locks" / file.key):
        if destination.exists():  # Another job fetched it while this one waited.
            return
        resumed = partial.exists()
        client.save(str(file.url), partial, verified=bool(file.checksum))
        if (fault := _fault(file, partial)) and resumed:  # The part that was kept may be to blame.
            partial.unlink()
            client.save(str(file.url), partial, verified=bool(file.checksum))
            fault = _fault(file, partial)
        if fault:
            partial.unlink()
            raise ParlataError(f"{file.url} {fault}")
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(partial, destination)


def _fault(file: File, downloaded: Path) -> str | None:
    with downloaded.open("rb") as content:
        opening = content.read(512).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not downloaded.stat().st_size:
        return "gave an empty file."
    if opening.startswith((b"<!doctype html", b"<html")) and format_named(file.name) is not HTML:
        return "gave a web page, not the file. Give the address of the raw file, or save the page as .html."
    if file.checksum:
        expected = file.checksum.rpartition(":")[2].lower()
        if (found := file_digest(downloaded, HASHES[len(expected)])) != expected:
            return f"has the checksum {found}, but {expected} is expected."
    return None
