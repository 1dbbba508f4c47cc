"""Run a rule's function: its inputs, outputs and params become keyword arguments."""

import importlib
import inspect
import logging
import os
import resource
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pydantic import validate_call

from parlata.errors import ParlataError
from parlata.files import write_json, written_aside

log = logging.getLogger("parlata")
_ONLY_FOR_RERUNS = {"packs"}


def run(snakemake: Any) -> None:
    """Call the function that `params.job` names, and publish its outputs only if it succeeds.

    Arguments are converted to the annotated types, so functions get paths and settings models.
    One that takes `threads` is given the job's, and one that takes `code` a digest of its own code.
    """
    started = time.monotonic()
    cost = Path(snakemake.log[0]).with_suffix(".time.json")
    cost.unlink(missing_ok=True)
    # By default torch's threads spin while they wait, and training crawls if another program takes a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    logging.basicConfig(
        filename=snakemake.log[0],
        filemode="w",
        encoding="utf-8",
        format="%(asctime)s %(levelname)s %(message)s",
    )
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)

    inputs = {
        name: list(paths) if isinstance(paths, list) else str(paths)
        for name, paths in snakemake.input.items()
    }
    given = {**inputs, **dict(snakemake.params.items())}
    arguments = {name: value for name, value in given.items() if name not in _ONLY_FOR_RERUNS}
    job = arguments.pop("job")
    module, name = job["function"].split(":")
    try:
        function = getattr(importlib.import_module(module), name)
        offered = {"threads": snakemake.threads, "code": job["code"]}
        arguments |= {key: offered[key] for key in inspect.signature(function).parameters if key in offered}
        with ExitStack() as outputs:
            for key, path in snakemake.output.items():
                arguments[key] = outputs.enter_context(written_aside(Path(path)))
            validate_call(function)(**arguments)
    except ParlataError as error:
        log.error("%s", error)
        sys.exit(f"Error: {error}")
    except Exception:
        log.exception("Unexpected failure")
        raise
    with written_aside(cost) as aside:
        write_json(aside, {"seconds": round(time.monotonic() - started, 2), "peak_mb": _peak_megabytes()})


def _peak_megabytes() -> int:
    """Of this process or of its largest child."""
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
