"""What a server holds of one wiki: classic dumps and Content File Exports. Dates are YYYYMMDD."""

import json
import re
from datetime import date as Day
from functools import cached_property
from pathlib import Path

from parlata.config.wikipedia import Content
from parlata.errors import ParlataError
from parlata.fetch.http import Client, Forbidden, NotFound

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
_MONTHS_TRIED = 12  # Where a server does not list its exports.
_DATED_FOLDER = re.compile(r"""href=["'](?:[^"']*/)?(\d{4}-?\d\d-?\d\d)/?["']""")
_DATE_IN_NAME = re.compile(r"-(\d{8}|\d{4}-\d\d-\d\d)[-.]")
_CHECKSUM_LINE = re.compile(r"^([0-9a-fA-F]{64}) [ *](\S+\.bz2)\s*$", re.MULTILINE)


class Editions:
    def __init__(self, client: Client, mirror: str, wiki: str) -> None:
        self._client, mirror = client, mirror.rstrip("/")
        self.url = f"{mirror}/{wiki}"
        # Wikimedia has `other` among the wikis; mirrors have it beside a folder `dumps`.
        self._exports = f"{re.sub(r'(?<!/)/dumps$', '', mirror)}/other/mediawiki_content_current/{wiki}"

    @property
    def listed(self) -> list[str]:
        """The dates of either kind that the server lists, finished or not, newest first."""
        return sorted(self._dump_dates | self._export_dates, reverse=True)

    def dates(self, content: Content) -> list[str]:
        """The dates that may have this content, newest first."""
        exports = (self._export_dates or _recent_months()) if content == "articles" else set()
        return sorted(self._dump_dates | exports, reverse=True)

    def files(self, date: str, content: Content) -> Checksums:
        """None unless complete. A classic dump comes first: it is smaller, and may have an index."""
        return self._dump_files(date, content) or (self._export_files(date) if content == "articles" else {})

    def address(self, name: str, date: str) -> str:
        """A file's name says which edition it is of: only an export's date has hyphens."""
        date = found[1] if (found := _DATE_IN_NAME.search(name)) else date
        return f"{self._export_folder(date) if '-' in date else f'{self.url}/{date}'}/{name}"

    @cached_property
    def _dump_dates(self) -> set[str]:
        return self._dates_at(self.url)

    @cached_property
    def _export_dates(self) -> set[str]:
        try:
            return self._dates_at(self._exports)
        except Forbidden:  # A mirror may serve files and refuse listings.
            return set()

    def _dates_at(self, folder: str) -> set[str]:
        return {date.replace("-", "") for date in _DATED_FOLDER.findall(self._text(f"{folder}/"))}

    def _dump_files(self, date: str, content: Content) -> Checksums:
        url = f"{self.url}/{date}/dumpstatus.json"
        if not (status := self._text(url)):
            return {}
        try:
            jobs = json.loads(status)["jobs"]
        except (ValueError, KeyError, TypeError) as error:
            raise ParlataError(f"{url} is not the status of a dump. Check 'wikimedia.mirror'.") from error
        for job in (jobs.get(name, {}) for name in _JOBS[content]):
            if job.get("status") == "done" and (files := job.get("files")):
                return {Path(name).name: file.get("sha1") or file.get("md5") for name, file in files.items()}
        return {}

    def _export_files(self, date: str) -> Checksums:
        """The list of checksums is the only list of files, and appears when the export is complete."""
        url = f"{self._export_folder(date)}/SHA256SUMS"
        listing = self._text(url)
        files: Checksums = {Path(name).name: digest for digest, name in _CHECKSUM_LINE.findall(listing)}
        if listing and not files:
            raise ParlataError(f"{url} is not a list of checksums. Check 'wikimedia.mirror'.")
        return files

    def _export_folder(self, date: str) -> str:
        return f"{self._exports}/{Day.fromisoformat(date)}/xml/bzip2"

    def _text(self, url: str) -> str:
        try:
            return self._client.text(url)
        except NotFound:
            return ""


def _recent_months() -> set[str]:
    today = Day.today()
    months = (divmod(12 * today.year + today.month - 1 - back, 12) for back in range(_MONTHS_TRIED))
    return {f"{year}{month + 1:02}01" for year, month in months}
