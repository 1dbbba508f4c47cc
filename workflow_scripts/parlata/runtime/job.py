"""Run a rule's function: its inputs, outputs and params become keyword arguments."""

import gc
import importlib
import inspect
import logging
import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pydantic import validate_call

from parlata.errors import ParlataError
from parlata.io.files import write_json, written_aside
from parlata.runtime import gpu

log = logging.getLogger("parlata")
_ONLY_FOR_RERUNS = {"packs"}
_MINUTES_TO_SAVE = 5
_FETCH_ADVICE = (
    "If this machine has no network, run `./run fetch` or `parlata fetch`, with the same config, "
    "on one that has a network and shares the downloads folder."
)


def run(snakemake: Any) -> None:
    """Call the function that `params.job` names, and publish its outputs only if it succeeds.

    Arguments are converted to the annotated types, so functions get paths and settings models.
    One that takes `threads` is given the job's, and one that takes `code` a digest of its own code.
    """
    started = time.monotonic()
    cost = Path(snakemake.log[0]).with_suffix(".time.json")
    cost.unlink(missing_ok=True)
    _start_log(snakemake.log[0])
    # By default torch's threads spin while they wait, and training crawls if another program takes a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    is_download = snakemake.params.job["function"].startswith("parlata.fetch.")
    if not is_download:
        os.environ["HF_HUB_OFFLINE"] = "1"
    resources = snakemake.resources
    if resources.get("progress") and resources.get("max_runtime"):
        _stop_in_time(resources.runtime)

    # Libraries make millions of lasting objects, which the collector would search over and over.
    gc.disable()
    try:
        with gpu.allotted(resources.get("gpu"), resources.get("local_gpus")):
            module, name = snakemake.params.job["function"].split(":")
            function = getattr(importlib.import_module(module), name)
            gc.freeze()
            gc.enable()
            _call(function, snakemake)
    except ParlataError as error:
        is_unreachable = is_download and isinstance(error.__cause__, OSError)
        message = f"{error}\n{_FETCH_ADVICE}" if is_unreachable else str(error)
        log.error("%s", message)
        sys.exit(f"Error: {message}")
    except Exception:
        log.exception("Unexpected failure")
        raise
    with written_aside(cost) as aside:
        write_json(aside, {"seconds": round(time.monotonic() - started, 2), "peak_mb": _peak_megabytes()})
    gc.freeze()  # Spares the search at exit.


def _call(function: Callable[..., None], snakemake: Any) -> None:
    inputs = {
        name: list(paths) if isinstance(paths, list) else str(paths)
        for name, paths in snakemake.input.items()
    }
    given = {**inputs, **dict(snakemake.params.items())}
    arguments = {name: value for name, value in given.items() if name not in _ONLY_FOR_RERUNS}
    offered = {"threads": snakemake.threads, "code": arguments.pop("job")["code"]}
    arguments |= {key: offered[key] for key in inspect.signature(function).parameters if key in offered}
    with ExitStack() as outputs:
        for key, path in snakemake.output.items():
            arguments[key] = outputs.enter_context(written_aside(Path(path)))
        validate_call(function)(**arguments)


def _start_log(path: str) -> None:
    logging.basicConfig(
        filename=path, filemode="w", encoding="utf-8", format="%(asctime)s %(levelname)s %(message)s"
    )
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    if number := os.environ.get("SLURM_JOB_ID"):
        log.info("SLURM job %s on %s", number, os.uname().nodename)


def _stop_in_time(minutes: float) -> None:
    """Send SIGTERM ahead of the time limit: SLURM's own leaves too little time to save a large model."""

    def stop(*_: Any) -> None:
        log.warning("Stopping, because the time limit of %g minutes is near", minutes)
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, 60 * max(minutes - _MINUTES_TO_SAVE, minutes * 0.75))


def _peak_megabytes() -> int:
    """Of this process or of its largest child."""
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
