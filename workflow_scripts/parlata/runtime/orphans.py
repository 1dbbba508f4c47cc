"""Keep a job whose run was killed from working beside the restart."""

import logging
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import psutil
from filelock import FileLock, Timeout

from parlata.errors import ParlataError

log = logging.getLogger(__name__)
_RUN = "PARLATA_RUN_PID"
_SECONDS_BETWEEN_CHECKS = 0.5
_SECONDS_TO_SAVE = 300


def mark_run() -> None:
    """Call in the run's own process, before it starts a job."""
    os.environ[_RUN] = str(os.getpid())


def stop_with_run() -> None:
    """Send this process SIGTERM when its run ends; training then saves first.

    A cluster's job is no descendant of the run, and goes on: it may have waited long for its node.
    """

    def watch() -> None:
        while _descends_from_run():
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        log.warning("Stopping, because the run that started this job has ended")
        os.kill(os.getpid(), signal.SIGTERM)

    if _RUN in os.environ and _descends_from_run():
        Thread(target=watch, daemon=True).start()


@contextmanager
def sole_writer(checkpoints: Path) -> Iterator[None]:
    """Hold a folder of checkpoints, once an earlier job has had the time to save and stop."""
    lock = FileLock(checkpoints.with_name(f"{checkpoints.name}.lock"))
    try:
        lock.acquire(timeout=_SECONDS_TO_SAVE)
    except Timeout as error:
        raise ParlataError(
            f"Another job is still working in {checkpoints}, perhaps one that a killed run submitted. "
            "Let it finish, or cancel it, and run again: its progress is kept."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _descends_from_run() -> bool:
    try:
        return int(os.environ[_RUN]) in (parent.pid for parent in psutil.Process().parents())
    except psutil.NoSuchProcess:
        return False
