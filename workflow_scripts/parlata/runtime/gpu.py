"""Hold a job to the GPU that a profile gave it, or to none.

`python -m parlata.runtime.gpu GPUS LOCAL_GPUS PYTHON ARGUMENTS...` does so for COMET, which has its own
environment and sees the card only if its torch works there.
"""

import getpass
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from parlata.errors import ParlataError
from parlata.io.files import short_digest
from parlata.runtime import devices
from parlata.runtime.driver import VISIBLE
from parlata.runtime.progress import tell

_COMET_WEIGHTS = 580_000_000


@contextmanager
def allotted(gpus: int | None, local_gpus: int | None) -> Iterator[None]:
    """`gpus` is None without a GPU profile, when the job may fall back to the CPU.

    On a cluster the scheduler has chosen the card; otherwise the job takes one of the first `local_gpus`.
    """
    if gpus == 0:
        os.environ[VISIBLE] = ""
    with _free_card(local_gpus) if local_gpus else nullcontext():
        if gpus:
            devices.require_card()
        try:
            yield
        except RuntimeError as error:
            if devices.is_out_of_memory(error):
                raise devices.memory_error(error) from error
            raise


@contextmanager
def _free_card(count: int) -> Iterator[None]:
    """Snakemake counts cards but does not say which is free. The locks also keep a user's runs apart."""
    cards = os.environ[VISIBLE].split(",")[:count] if VISIBLE in os.environ else map(str, range(count))
    for attempt, card in enumerate(cycle(cards)):
        if attempt == count:
            tell("Waiting for a GPU that another of your runs is using.")
        lock = FileLock(Path(tempfile.gettempdir(), f"parlata-gpu-{short_digest(getpass.getuser(), card)}"))
        with suppress(Timeout):
            lock.acquire(timeout=0)
            break
        time.sleep(0.2)
    os.environ[VISIBLE] = card
    try:
        yield
    finally:
        lock.release()


def run_comet(gpus: str, local_gpus: str, python: str, *arguments: str) -> int:
    with allotted(json.loads(gpus), json.loads(local_gpus)):
        trial = partial(devices.try_torch_of, python)
        if devices.on_best_device(trial, "COMET", _COMET_WEIGHTS, python) == "cpu":
            os.environ[VISIBLE] = ""
        return subprocess.run([python, *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(run_comet(*sys.argv[1:]))
    except ParlataError as error:
        sys.exit(f"Error: {error}")
