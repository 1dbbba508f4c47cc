"""Let a job that saves its progress outlast a cluster's time limit."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

from parlata.errors import ParlataError
from parlata.io.files import ASIDE
from parlata.runtime.fingerprints import files_under

log = logging.getLogger(__name__)
_MINUTES_TO_SAVE = 5
_SECONDS_TO_BE_ENDED = 120


@contextmanager
def stopped_in_time(minutes: float, progress: Path) -> Iterator[None]:
    """Stop the job ahead of its limit, and queue it again if it has saved progress. That costs no retry.

    SLURM's own SIGTERM leaves too little time to save a large model.
    """
    stopped, before = Event(), _last_save(progress)

    def stop(*_: Any) -> None:
        log.warning("Stopping, because the time limit of %g minutes is near", minutes)
        stopped.set()
        if not callable(signal.getsignal(signal.SIGTERM)):
            raise ParlataError("Stopped ahead of the time limit. Run again to go on.")
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, 60 * max(minutes - _MINUTES_TO_SAVE, minutes * 0.75))
    try:
        yield
    except BaseException:
        if stopped.is_set() and _last_save(progress) > before:
            _requeue()
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _last_save(progress: Path) -> float:
    """A save that was cut short does not count, or a job that dies while saving would never end."""
    saves = (file for file in files_under(progress) if ASIDE not in str(file))
    return max((file.stat().st_mtime for file in saves), default=0)


def _requeue() -> None:
    """Where the site refuses, the job just fails, and Snakemake's `retries` resubmit it."""
    if number := os.environ.get("SLURM_JOB_ID"):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run(["scontrol", "requeue", number], check=True)
            time.sleep(_SECONDS_TO_BE_ENDED)
