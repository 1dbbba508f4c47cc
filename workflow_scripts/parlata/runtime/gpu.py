"""Hold a job to the GPU that a profile gave it, or to none.

`python -m parlata.runtime.gpu GPUS LOCAL_GPUS COMMAND...` does so for a command of another environment.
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
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from parlata.errors import ParlataError
from parlata.io.files import short_digest

VISIBLE = "CUDA_VISIBLE_DEVICES"


@contextmanager
def allotted(gpus: int | None, local_gpus: int | None) -> Iterator[None]:
    """`gpus` is None without a GPU profile, when the job uses what it finds.

    On a cluster the scheduler has chosen the card; otherwise the job takes one of the first `local_gpus`.
    """
    if gpus == 0:
        os.environ[VISIBLE] = ""
    with _free_card(local_gpus) if gpus and local_gpus else nullcontext():
        if gpus and (cause := why_unusable()):
            raise ParlataError(
                f"This job was given a GPU and finds none: {cause} To run on CPUs, add --resources gpu=0."
            )
        yield


def why_unusable() -> str | None:
    import torch

    if torch.cuda.is_available():
        return None
    if not torch.version.cuda:
        return f"PyTorch {torch.__version__} is a build without CUDA."
    return f"PyTorch sees no device on {os.uname().nodename} ({VISIBLE}={os.environ.get(VISIBLE, '')})."


@contextmanager
def _free_card(count: int) -> Iterator[None]:
    """Snakemake counts cards but does not say which is free. The locks also keep a user's runs apart."""
    cards = os.environ[VISIBLE].split(",")[:count] if VISIBLE in os.environ else map(str, range(count))
    for card in cycle(cards):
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


if __name__ == "__main__":
    try:
        with allotted(*map(json.loads, sys.argv[1:3])):
            sys.exit(subprocess.run(sys.argv[3:]).returncode)
    except ParlataError as error:
        sys.exit(f"Error: {error}")
