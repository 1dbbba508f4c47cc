"""What reaches the user while work goes on: progress, and lines that must not be missed.

Under the `parlata` command a job prints nothing itself. Its output goes to its log, and it leaves its
progress and its lines in a folder that the command watches, which works from a cluster's node too.
Workers in other environments import this module, so it needs only the standard library until a bar is made.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

NO_JOB = ""  # In place of a job's log, for the command's own progress.
_WATCHED = "PARLATA_PROGRESS"
_listeners: list[Callable[[str], None]] = []
_bar_files: list[Path] = []


def tell(line: str) -> None:
    """Put a line in front of the user: while planning, from a job, or from a process that a job starts."""
    if _listeners:
        _listeners[-1](line)
        return
    print(line, file=sys.stderr)
    if is_watched():  # A file for each line, so that jobs on many nodes cannot garble one.
        with suppress(OSError):
            _file(line, "told").write_text(f"{line}\n", encoding="utf-8")


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    """Hand what this process tells to `listener`."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """A bar that stays out of the way of short jobs and of log files."""
    from tqdm import tqdm

    if _bar_files:
        has_end = options.get("total") or (isinstance(items, Sized) and len(items))
        shape = "{desc} {percentage:.0f}%, {remaining} left" if has_end else "{desc}, {n_fmt}{unit}"
        style = {"file": _Latest(_bar_files[-1]), "bar_format": shape, "position": 0}
        seconds, delay = 1, 1
    else:
        style, seconds = {}, 1 if sys.stderr.isatty() else 30
        delay = max(5, seconds)
    timing = {"delay": delay, "mininterval": seconds, "maxinterval": seconds * 10}
    return tqdm(items, desc=label, leave=False, **timing, **style, **options)


@contextmanager
def watching(parent: Path) -> Iterator[None]:
    """The command's side: jobs that start meanwhile report to a new folder in `parent`."""
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="progress-", dir=parent.absolute(), ignore_cleanup_errors=True) as folder:
        os.environ[_WATCHED] = folder
        _bar_files.append(_file(NO_JOB, "bar"))
        try:
            yield
        finally:
            _bar_files.pop()
            del os.environ[_WATCHED]


def latest_bar(job_log: str) -> str:
    with suppress(OSError, ValueError):
        return _file(job_log, "bar").read_text(encoding="utf-8")
    return ""


def told_by_jobs() -> Iterator[str]:
    """What they have told since the last call."""
    for path in Path(os.environ[_WATCHED]).glob("*.told"):
        with suppress(OSError, ValueError):
            if (text := path.read_text(encoding="utf-8")).endswith("\n"):  # Or else it is half written.
                yield text
                path.unlink()


def is_watched() -> bool:
    return _WATCHED in os.environ


def report_to_watcher(job_log: str) -> TextIO:
    """The job's side, for the rest of its process. It returns the standard error as it was.

    Libraries also write to the descriptors from C, so it is those that go to the log.
    """
    with Path(job_log).open("ab") as log:
        original = os.fdopen(os.dup(2), "w")
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    _bar_files.append(_file(job_log, "bar"))
    return original


def _file(about: str, kind: str) -> Path:
    return Path(os.environ[_WATCHED], f"{hashlib.sha256(os.fsencode(about)).hexdigest()[:16]}.{kind}")


class _Latest:
    """A file for tqdm that holds only the bar's last state."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, text: str) -> None:
        with suppress(OSError):  # A cluster's job may outlive the run and its folder.
            self._path.write_text(text.strip(), encoding="utf-8")
