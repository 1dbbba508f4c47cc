"""Run a rule's function: its inputs, outputs and params become keyword arguments."""

import gc
import importlib
import inspect
import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pydantic import validate_call

from parlata.errors import ParlataError
from parlata.io.files import written_aside
from parlata.runtime import gpu, orphans, progress
from parlata.runtime.disk import disk_trouble
from parlata.runtime.logs import LOG_FORMAT, logged_error
from parlata.runtime.time_limit import stopped_in_time

log = logging.getLogger("parlata")
_ONLY_FOR_RERUNS = {"packs", "fingerprint"}
_FETCH_ADVICE = (
    "If this machine has no network, run `./run fetch` or `parlata fetch`, with the same config, "
    "on one that has a network and shares the downloads folder."
)


def run(snakemake: Any) -> None:
    """Call the function that `params.job` names, and publish its outputs only if it succeeds.

    Arguments are converted to the annotated types, so functions get paths and settings models.
    One that takes `threads` is given the job's, and one that takes `code` the version of its method.
    """
    orphans.stop_with_run()
    # By default torch's threads spin while they wait, and training crawls if another program takes a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    is_download = snakemake.params.job["function"].startswith("parlata.fetch.")
    if not is_download:
        os.environ["HF_HUB_OFFLINE"] = "1"
    job_log, stderr = str(snakemake.log[0]), sys.stderr
    try:
        _start_log(job_log)
        if progress.is_watched():
            stderr = progress.report_to_watcher(job_log)
        _run(snakemake)
    except Exception as error:
        message = disk_trouble(error, [*snakemake.output, snakemake.resources.get("progress")])
        if not message and not isinstance(error, ParlataError):
            log.exception("Unexpected failure")
            if progress.is_watched():
                sys.exit(1)
            raise
        is_unreachable = is_download and isinstance(error.__cause__, OSError)
        message = message or (f"{error}\n{_FETCH_ADVICE}" if is_unreachable else str(error))
        log.error("%s", message)
        # The `parlata` command shows the log's error, but on a full disk the log may lack it.
        if not (progress.is_watched() and logged_error(Path(job_log))):
            print(f"Error: {message}", file=stderr, flush=True)
        sys.exit(1)
    gc.freeze()  # Spares the search at exit.


def _run(snakemake: Any) -> None:
    resources = snakemake.resources
    with ExitStack() as stack:
        if resources.get("progress") and resources.get("max_runtime"):
            stack.enter_context(stopped_in_time(resources.runtime, Path(resources.progress)))
        # Libraries make millions of lasting objects, which the collector would search over and over.
        gc.disable()
        stack.enter_context(gpu.allotted(resources.get("gpu"), resources.get("local_gpus")))
        module, name = snakemake.params.job["function"].split(":")
        function = getattr(importlib.import_module(module), name)
        gc.freeze()
        gc.enable()
        outputs = {
            key: stack.enter_context(written_aside(Path(path))) for key, path in snakemake.output.items()
        }
        validate_call(function)(**_arguments(function, snakemake), **outputs)


def _arguments(function: Callable[..., None], snakemake: Any) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    inputs = {
        name: list(paths) if isinstance(paths, list) else str(paths)
        for name, paths in snakemake.input.items()
        # An input with no file, as `branch` gives, leaves an optional argument at its default.
        if name not in _ONLY_FOR_RERUNS and (paths or parameters[name].default is inspect.Parameter.empty)
    }
    params = {name: value for name, value in snakemake.params.items() if name != "job"}
    offered = {"threads": snakemake.threads, "code": snakemake.params.job["code"]}
    return inputs | params | {name: value for name, value in offered.items() if name in parameters}


def _start_log(path: str) -> None:
    log.addHandler(logging.NullHandler())  # Without one, an error would be printed twice if no log opens.
    logging.raiseExceptions = False  # On a full disk, each line would print a traceback.
    Path(path).write_bytes(b"")  # It is then appended to, since what the job prints may go there too.
    logging.basicConfig(filename=path, encoding="utf-8", format=LOG_FORMAT)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    if number := os.environ.get("SLURM_JOB_ID"):
        log.info("SLURM job %s on %s", number, os.uname().nodename)
