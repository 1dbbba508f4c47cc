"""Download a wiki's dump of one date, once for all the languages that use it."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from parlata.config.base import File
from parlata.config.wikipedia import LATEST, Wikimedia
from parlata.errors import ParlataError
from parlata.fetch.download import fetch
from parlata.fetch.http import Client, NotFound
from parlata.io.files import read_json, read_lines, write_json, write_lines, written_aside

Content = Literal["articles", "langlinks"]
Checksums = dict[str, str | None]  # By file name.

# The dump jobs that can supply each content, best first. Only large wikis have the `recombine` jobs.
_JOBS = {
    "articles": (
        "articlesmultistreamdumprecombine",
        "articlesmultistreamdump",
        "articlesdumprecombine",
        "articlesdump",
    ),
    "langlinks": ("langlinkstable",),
}
_NO_DATES = "Check the wiki's code ('wiki' or 'partner_wiki') and the 'date'"


def download_dump(
    wiki: str, date: str, content: Content, server: Wikimedia, downloads: Path, folder: Path
) -> None:
    """Fill `folder` with links to the files, which are kept by their own dated names."""
    if not server.contact:
        print("Wikimedia asks who is downloading: please set 'wikimedia.contact'.", file=sys.stderr)
    archive = _Archive(wiki, server, downloads)
    date = archive.latest() if date == LATEST else date
    folder.mkdir()
    for name, checksum in archive.files(date, content).items():
        stored = archive.home / "files" / name
        try:
            fetch(archive.client, File(url=f"{archive.url}/{date}/{name}", checksum=checksum), stored)
        except NotFound as error:
            raise archive.gone(date) from error
        (folder / name).symlink_to(os.path.relpath(stored, folder))


class _Archive:
    """One wiki's dumps on the server, and what we have recorded of them."""

    def __init__(self, wiki: str, server: Wikimedia, downloads: Path) -> None:
        self.client = Client(downloads, server.contact)
        self.url = f"{server.mirror.rstrip('/')}/{wiki}"
        self.home = downloads / "wikimedia" / wiki

    def latest(self) -> str:
        """The newest finished dump when this was first asked; the answer is recorded."""
        record = self.home / LATEST / "date.txt"
        with FileLock(self.client.downloads / "locks" / self.home.name):
            if not record.exists():
                date = next(filter(self._is_finished, self._dates()), None)
                if not date:
                    raise ParlataError(
                        f"{self.url}/ lists no finished dump. {_NO_DATES}, and 'wikimedia.mirror'."
                    )
                with written_aside(record) as aside:
                    write_lines(aside, [date])
        return next(read_lines(record))

    def files(self, date: str, content: Content) -> Checksums:
        """Recorded too, so that files already here still serve when the server has dropped their date."""
        record = self.home / "files" / f"{date}-{content}.json"
        if not record.exists():
            try:
                files = _finished_files(self._jobs(date), content)
            except NotFound as error:
                raise self.gone(date) from error
            if not files:
                raise ParlataError(
                    f"The dump at {self.url}/{date}/ has not finished its {content}. "
                    f"Wait, or set 'date' to an earlier dump or to '{LATEST}'."
                )
            with written_aside(record) as aside:
                write_json(aside, files)
        return read_json(record)

    def gone(self, date: str) -> ParlataError:
        dates = ", ".join(self._dates())
        offer = f"Set 'date' to one that it lists ({dates}) or to '{LATEST}'" if dates else _NO_DATES
        recorded = f" If 'date' is '{LATEST}', delete {self.home / LATEST} to have it resolved anew."
        return ParlataError(
            f"{self.url}/ has no whole dump of {date}; Wikimedia keeps only the last few months. {offer}; "
            "or set 'wikimedia.mirror' to a mirror that still has it, or name your own copy under 'dump'."
            + (recorded if (self.home / LATEST).exists() else "")
        )

    def _dates(self) -> list[str]:
        try:
            listing = self.client.text(f"{self.url}/")
        except NotFound:
            return []
        return sorted(set(re.findall(r"""href=["'](?:[^"']*/)?(\d{8})/?["']""", listing)), reverse=True)

    def _jobs(self, date: str) -> dict[str, Any]:
        url = f"{self.url}/{date}/dumpstatus.json"
        try:
            return json.loads(self.client.text(url))["jobs"]
        except (ValueError, KeyError, TypeError) as error:
            raise ParlataError(f"{url} is not the status of a dump. Check 'wikimedia.mirror'.") from error

    def _is_finished(self, date: str) -> bool:
        try:
            jobs = self._jobs(date)
        except NotFound:
            return False
        return all(_finished_files(jobs, content) for content in _JOBS)


def _finished_files(jobs: dict[str, Any], content: str) -> Checksums:
    for job in (jobs.get(name, {}) for name in _JOBS[content]):
        if job.get("status") == "done" and job.get("files"):
            return {
                Path(name).name: file.get("sha1") or file.get("md5") for name, file in job["files"].items()
            }
    return {}
