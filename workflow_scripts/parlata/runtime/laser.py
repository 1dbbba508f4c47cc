"""LASER, which needs an older Python and so runs in a process of its own. Fetching and aligning use it."""

import base64
import json
import logging
import os
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from parlata import ROOT
from parlata.errors import ParlataError
from parlata.runtime.devices import try_torch_of
from parlata.runtime.driver import VISIBLE, driver
from parlata.runtime.progress import tell

log = logging.getLogger(__name__)
WORKER = ROOT / "workflow_scripts" / "laser_worker.py"
SHARED_MODEL = "laser2"  # For every language that has no LASER3 model of its own.


class LaserEncoder:
    def __init__(self, about: dict[str, Any], threads: int) -> None:
        """`about` is what fetch/laser.py writes to encoder.json."""
        self._about, self._threads = about, threads
        self.identity = f"{about['revision']}-laser"
        self.dimension: int = about["dimension"]

    @cached_property
    def _pipes(self) -> tuple[IO[str], IO[str]]:
        command = [self._about["python"], WORKER, "serve", self._about["weights"], str(self._threads)]
        try:
            environment = os.environ | ({} if self._has_gpu() else {VISIBLE: ""})
            worker = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
            )
        except OSError as error:
            raise ParlataError(
                f"LASER's environment is gone ({error}). Rerun with -R describe_laser."
            ) from error
        weakref.finalize(self, worker.communicate)
        return cast(IO[str], worker.stdin), cast(IO[str], worker.stdout)

    def _has_gpu(self) -> bool:
        """The shipped environment has a CPU build of torch, so even a job that was given a card goes on."""
        if not driver().cards:
            return False
        try:
            return try_torch_of(self._about["python"], "cuda") == "cuda"
        except RuntimeError as error:
            log.info("The GPU failed: %s", error)
            tell("LASER runs on the CPU, because the PyTorch in its environment cannot use this GPU.")
            return False

    def embed(self, texts: Sequence[str], language: str) -> NDArray[np.float32]:
        model = self._about["models"].get(language, SHARED_MODEL)
        requests, answers = self._pipes
        with suppress(BrokenPipeError):
            print(json.dumps({"model": model, "texts": list(texts)}), file=requests, flush=True)
        if not (answer := answers.readline()):
            raise ParlataError(
                f"LASER stopped while running '{model}'; its own message is above. If a file in "
                f"{self._about['weights']} is damaged, delete it to have it downloaded again."
            )
        return np.frombuffer(base64.b64decode(answer), np.float32).reshape(len(texts), -1)
