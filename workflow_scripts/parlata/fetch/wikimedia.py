"""Download a wiki's dump of one date, once for all the languages that use it."""

import os
from dataclasses import replace
from datetime import date as Day
from pathlib import Path

from filelock import FileLock

from parlata.config.base import File
from parlata.config.wikipedia import LATEST, Content, Wikimedia
from parlata.errors import ParlataError
from parlata.fetch.download import deliver, fetch
from parlata.fetch.editions import Checksums, Editions
from parlata.fetch.http import Client, Forbidden, NotFound
from parlata.io.files import read_json, read_lines, write_json, write_lines, written_aside
from parlata.io.notes import Notes
from parlata.runtime.progress import tell

# An edition comes out each month, up to ten days late: past this age, two have been missed.
_OLD_DAYS = 75
_NO_DATES = "Check the wiki's code ('wiki' or 'partner_wiki') and the 'date'"


def download_dump(
    wiki: str,
    date: str,
    content: Content,
    server: Wikimedia,
    downloads: Path,
    folder: Path,
    early: Path | None = None,
    advice: str = "",
) -> None:
    deliver(lambda: fetch_dump(Client(downloads), wiki, date, content, server, folder), folder, early, advice)


def fetch_dump(
    client: Client, wiki: str, date: str, content: Content, server: Wikimedia, folder: Path
) -> None:
    """Fill `folder` with links to the files, which are kept by their own dated names."""
    if not server.contact:
        tell("Wikimedia asks who is downloading: please set 'wikimedia.contact'.")
    archive = _Archive(wiki, server.mirror, replace(client, contact=server.contact))
    try:
        stored = archive.download(archive.latest(content) if date == LATEST else date, content)
    except Forbidden as error:
        advice = "Check" if server.contact else "Set"
        raise ParlataError(
            f"{error} Wikimedia refuses requests that do not say who makes them. "
            f"{advice} 'wikimedia.contact', which should be your e-mail address or web page."
        ) from error
    folder.mkdir()
    for file in stored:
        (folder / file.name).symlink_to(os.path.relpath(file, folder))
    if archive.warnings:
        tell("\n".join(archive.warnings))
        Notes(warnings=archive.warnings).write(folder / "notes.json")  # The job that reads repeats them.


class _Archive:
    """What we have downloaded and recorded of one wiki's dumps."""

    def __init__(self, wiki: str, mirror: str, client: Client) -> None:
        self._client, self._editions = client, Editions(client, mirror, wiki)
        self._wiki, self._home = wiki, client.downloads / "wikimedia" / wiki
        self.warnings: list[str] = []

    def latest(self, content: Content) -> str:
        """The newest date that had this content complete when it was first asked; the answer is recorded."""
        record = self._home / LATEST / ("date.txt" if content == "articles" else f"{content}-date.txt")
        with FileLock(self._client.downloads / "locks" / self._wiki):
            recorded = record.exists()
            if not recorded:
                complete = (d for d in self._editions.dates(content) if self._editions.files(d, content))
                if not (newest := next(complete, None)):
                    raise ParlataError(
                        f"{self._editions.url}/ has no finished dump of {content}. "
                        f"{_NO_DATES}, and 'wikimedia.mirror'."
                    )
                with written_aside(record) as aside:
                    write_lines(aside, [newest])
        date = next(read_lines(record))
        if (age := (Day.today() - Day.fromisoformat(date)).days) > _OLD_DAYS:
            advice = (
                f"Delete {record.parent} to look for a newer one."
                if recorded
                else "The server has no newer one that is complete; another 'wikimedia.mirror' may."
            )
            self.warnings.append(
                f"The '{LATEST}' dump of {self._wiki}'s {content} is of {date}, "
                f"{round(age / 30.4)} months old. {advice}"
            )
        return date

    def download(self, date: str, content: Content) -> list[Path]:
        stored = []
        for name, checksum in self._files(date, content).items():
            stored.append(self._home / "files" / name)
            try:
                fetch(
                    self._client, File(url=self._editions.address(name, date), checksum=checksum), stored[-1]
                )
            except NotFound as error:
                raise self._gone(date) from error
        return stored

    def _files(self, date: str, content: Content) -> Checksums:
        """Recorded too, so that files already here still serve when the server has dropped their date."""
        record = self._home / "files" / f"{date}-{content}.json"
        if not record.exists():
            files = self._editions.files(date, content)
            if not files and content == "langlinks":
                files = self._nearest_langlinks(date)
            if not files and date in self._editions.listed:
                raise ParlataError(
                    f"The dump of {date} at {self._editions.url}/ has not finished its {content}. "
                    f"Wait, or set 'date' to an earlier dump or to '{LATEST}'."
                )
            if not files:
                raise self._gone(date)
            with written_aside(record) as aside:
                write_json(aside, files)
        return read_json(record)

    def _nearest_langlinks(self, date: str) -> Checksums:
        """An export has no tables. Links are by page id, so those of another month serve."""
        wanted = Day.fromisoformat(date)
        for other in sorted(
            self._editions.dates("langlinks"), key=lambda d: abs(Day.fromisoformat(d) - wanted)
        ):
            if files := self._editions.files(other, "langlinks"):
                self.warnings.append(
                    f"{self._wiki} has no langlinks of {date}, so those of {other} are used."
                )
                return files
        return {}

    def _gone(self, date: str) -> ParlataError:
        dates = ", ".join(self._editions.listed)
        offer = f"Set 'date' to one that it lists ({dates}) or to '{LATEST}'" if dates else _NO_DATES
        recorded = f" If 'date' is '{LATEST}', delete {self._home / LATEST} to have it resolved anew."
        return ParlataError(
            f"{self._editions.url}/ has no whole dump of {date}; Wikimedia keeps only the last few months. "
            f"{offer}; or set 'wikimedia.mirror' to a mirror that still has it, or name your own copy under "
            "'dump'." + (recorded if (self._home / LATEST).exists() else "")
        )
