"""What a job asks a cluster for. A rule states its needs; the profile describes the site."""

import json
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from parlata.wiring.plan import Wildcards

Amount = float | Callable[[Wildcards], float]

# A default resource with this prefix holds for GPU jobs only, under the rest of its name.
ON_GPU = "on_gpu_"
_GPUS = "PARLATA_GPUS"
_PYTHON = sys.executable  # Before common.smk quotes it.


class Site:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # Snakemake hands default resources on to a job's node, but not `--resources`.
        if workflow.is_main_process:
            os.environ[_GPUS] = json.dumps(workflow.global_resources.get("gpu").value)
        self.gpus: int | None = json.loads(os.environ.get(_GPUS, "null"))
        defaults = dict(workflow.resource_settings.default_resources or {})
        self._settings = {name: _plain(resource.raw) for name, resource in defaults.items()}
        # The inputs behind each file that is made inside a group, and so is absent when that is submitted.
        self.made_from: dict[str, list[str]] = {}
        # How many attempts saved progress, by the path that they saved it to.
        self.advances: Counter[str] = Counter()

    def needs(
        self,
        *,
        megabytes: Amount,
        minutes: Amount,
        megabytes_per_input_mb: float = 0,
        minutes_per_input_mb: float = 0,
        gpu: bool = False,
        resumes: Callable[[Wildcards], str] | None = None,
    ) -> dict[str, Any]:
        """A rule's `resources`. `resumes` gives the folder or file in which the job saves its progress.

        An input named `encoder` is a model to load, so its size counts once, and for memory only.
        """
        on_gpu = self._on_gpu() if gpu and self.gpus else {}
        limit = (self._settings | on_gpu).get("max_runtime") or math.inf

        def memory(wildcards: Wildcards, input: Any, attempt: int) -> int:
            encoder = self._megabytes([input.encoder] if "encoder" in dict(input.items()) else [])
            estimate = _amount(megabytes, wildcards) + encoder + self._scaled(megabytes_per_input_mb, input)
            # An attempt that made progress had enough. Snakemake holds the result to the site's `mem_mb`.
            setbacks = attempt - 1 - (self.advances[resumes(wildcards)] if resumes else 0)
            return math.ceil(estimate * 2**setbacks)

        def runtime(wildcards: Wildcards, input: Any, attempt: int) -> int:
            estimate = _amount(minutes, wildcards) + self._scaled(minutes_per_input_mb, input)
            return math.ceil(min(estimate * 2 ** (attempt - 1), limit))

        return {
            "mem_mb": memory,
            "runtime": runtime,
            "gpu": None if self.gpus is None else int(gpu),
            "progress": resumes,
            **on_gpu,
        }

    def _on_gpu(self) -> dict[str, Any]:
        own = {
            name.removeprefix(ON_GPU): value
            for name, value in self._settings.items()
            if name.startswith(ON_GPU) and value is not None
        }
        return own | {"local_gpus": lambda wildcards: None if self._is_cluster() else self.gpus}

    def _is_cluster(self) -> bool:
        return self._workflow.non_local_exec or self._workflow.remote_exec

    def _scaled(self, per_megabyte: float, input: Any) -> float:
        data = (path for path in input if path != input.get("encoder"))
        return per_megabyte and per_megabyte * self._megabytes(data)

    def _megabytes(self, paths: Iterable[str]) -> float:
        return sum(file.stat().st_size for file in set(self._files(paths))) / 1e6

    def _files(self, paths: Iterable[str]) -> Iterator[Path]:
        """A file that is yet to be made counts as large as what it is made from."""
        for path in map(str, paths):
            yield from files_under(Path(path))
            if not Path(path).exists():
                yield from self._files(self.made_from.get(path, ()))


def gpu_prefix(resources: Any) -> list[str]:
    """Put before a shell rule's command, it does for GPUs what `job.py` does for other rules."""
    counts = (json.dumps(resources.get(name)) for name in ("gpu", "local_gpus"))
    return [_PYTHON, "-P", "-m", "parlata.runtime.gpu", *counts]


def files_under(path: Path) -> Iterator[Path]:
    return filter(Path.is_file, (path, *path.rglob("*")) if path.is_dir() else (path,))


def _amount(amount: Amount, wildcards: Wildcards) -> float:
    return amount(wildcards) if callable(amount) else amount


def _plain(setting: Any) -> Any:
    """Snakemake keeps a profile's value as an expression: text may be quoted, and a blank is `None`."""
    if isinstance(setting, str):
        return None if setting == "None" else setting.strip("'\"")
    return setting
