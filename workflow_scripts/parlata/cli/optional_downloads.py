"""Try the optional downloads before any job starts, and plan again if the plan no longer holds.

Without a source there may be fewer corpora, models and scores, so the DAG depends on these downloads.
Planning is offline, and knows only what failed before. A download that still fails changes nothing.
"""

import atexit
import os
import sys
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from parlata.config.base import File
from parlata.errors import ParlataError
from parlata.fetch.download import fetch
from parlata.fetch.http import CONNECTING_SECONDS, MAX_UNREACHABLE, Client, Unreachable
from parlata.fetch.wikimedia import fetch_dump
from parlata.io.files import written_aside
from parlata.planning.downloads import Need, failure_record, fetched_early
from parlata.planning.dumps import Dump
from parlata.runtime.disk import plain_errors
from parlata.runtime.environment import start_again
from parlata.runtime.progress import tell
from parlata.wiring.plan import plan

_PLANNED_AGAIN = "PARLATA_PLANNED_AGAIN"
_OFFLINE_ADVICE = "If this machine has no network, run `parlata fetch` on one that has."


class OptionalDownloads:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._retried = bool(os.environ.pop(_PLANNED_AGAIN, ""))
        self._is_outdated = False
        if workflow.is_main_process:
            atexit.register(self._end, Path.cwd())

    def settle(self) -> None:
        """For `onstart`."""
        if self._workflow.touch:
            return
        coming = {str(path) for job in self._workflow.dag.needrun_jobs() for path in job.output}
        required = {path for need in _needs() if not need.optional for path in need.downloads}
        is_outdated = self._retry()
        wanted = {path for path in coming - required if not fetched_early(path).exists()}
        if any(wanted & need.downloads.keys() for need in _needs()):
            tell("Trying the optional downloads first.")
        for need in _needs():
            for path, download in need.downloads.items():
                if path in wanted and not need.failures():
                    with plain_errors(Path(path)):
                        # Other work is waiting, so a busy server gets seconds and not minutes.
                        is_outdated |= not _attempt(path, download, MAX_UNREACHABLE)
        if is_outdated:  # Only now, so that a run which was interrupted or failed above stays ended.
            self._is_outdated = True
            sys.exit()

    def _retry(self) -> bool:
        """Whether a download that had failed works now. It is tried once in a run."""
        if self._retried:
            return False
        self._retried, works = True, False
        failed = {path: need.downloads[path] for need in _needs() for path in need.failures()}
        for path, download in failed.items():
            with suppress(OSError):  # A node may only be able to read the downloads.
                works |= _attempt(path, download, 1)
        return works

    def _end(self, folder: Path) -> None:
        """Snakemake calls no hook when there is nothing to do. By now it has let go of all that it held."""
        workflow = self._workflow
        if workflow.executor_plugin and not (workflow.dryrun or workflow.touch):
            with chdir(folder):
                self._is_outdated |= self._retry()
        if self._is_outdated:
            tell("Planning again, with the downloads that work.")
            os.environ[_PLANNED_AGAIN] = "1"
            start_again(sys.executable)


def _needs() -> list[Need]:
    return [need for corpora in plan.planned() for need in corpora.needs.values()]


def _attempt(path: str, download: File | Dump, tries: int) -> bool:
    early, record = fetched_early(path), failure_record(path)
    if not (early.exists() or Path(path).exists()):
        client = Client(Path(plan.downloads), tries=tries, silence=CONNECTING_SECONDS)
        try:
            if isinstance(download, File):
                fetch(client, download, early)
            else:
                with written_aside(early) as aside:
                    fetch_dump(client, *download, plan.main.wikimedia, aside)
        except ParlataError as error:
            is_offline = isinstance(error, Unreachable)
            # A node with no network must not hide what the server told a machine that has one.
            if not (is_offline and record.exists()):
                with written_aside(record) as aside:
                    aside.write_text(f"{error} {_OFFLINE_ADVICE}" if is_offline else str(error))
            return False
    record.unlink(missing_ok=True)
    return True
