"""What a job asks a cluster for. A rule states its needs; the profile describes the site."""

import json
import math
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from parlata.runtime.driver import driver
from parlata.runtime.fingerprints import files_under

Wildcards = Any
Amount = float | Callable[[Wildcards], float]

# A default resource with this prefix holds for GPU jobs only, under the rest of its name.
ON_GPU = "on_gpu_"
_GPUS = "PARLATA_GPUS"
# Snakemake adds up the times of a group's jobs, and the sum must stay within the site's limit.
_MOST_JOBS_IN_A_ROW = 8


class Site:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # Snakemake hands default resources on to a job's node, but not `--resources`.
        if workflow.is_main_process:
            os.environ[_GPUS] = json.dumps(workflow.global_resources.get("gpu").value)
        self.gpus: int | None = json.loads(os.environ.get(_GPUS, "null"))
        defaults = dict(workflow.resource_settings.default_resources or {})
        self._settings = {name: _plain(resource.raw) for name, resource in defaults.items()}
        self.has_queue = bool(self._settings.get("max_runtime"))
        # With no profile, jobs still take this machine's cards one each, or they would run out of memory.
        self._found = driver().cards if self.gpus is None and workflow.is_main_process else 0
        if self._found:
            workflow.register_resource("cards", self._found)

    def group(self, name: str) -> str | None:
        """A rule's `group`. Only a queue needs them, and a dry run is easier to read without."""
        return name if self.has_queue else None

    def needs(
        self,
        *,
        megabytes: Amount,
        minutes: Amount,
        megabytes_per_input_mb: float = 0,
        minutes_per_input_mb: float = 0,
        gpu: bool = False,
        grouped: bool = False,
        resumes: Callable[[Wildcards], str] | None = None,
    ) -> dict[str, Any]:
        """A rule's `resources`. Memory and time double on each retry, up to the site's limits.

        `resumes` gives the folder or file in which the job saves its progress. An input named `encoder`
        is a model to load, so its size counts once, and for memory only.
        """
        on_gpu = self._on_gpu() if gpu and self.gpus else {}
        limit = (self._settings | on_gpu).get("max_runtime") or math.inf
        if grouped:
            limit = max(1, limit / _MOST_JOBS_IN_A_ROW)

        def estimate(fixed: Amount, per_megabyte: float, wildcards: Wildcards, input: Any) -> float:
            data = [path for path in input if path != input.get("encoder")]
            scaled = per_megabyte and per_megabyte * _input_megabytes(data, wildcards)
            return (fixed(wildcards) if callable(fixed) else fixed) + scaled

        def memory(wildcards: Wildcards, input: Any, attempt: int) -> int:
            encoder = _megabytes([input.encoder] if input.get("encoder") else [])
            needed = estimate(megabytes, megabytes_per_input_mb, wildcards, input) + encoder
            return math.ceil(needed * 2 ** (attempt - 1))  # Snakemake holds it to the site's `mem_mb`.

        def runtime(wildcards: Wildcards, input: Any, attempt: int) -> int:
            needed = estimate(minutes, minutes_per_input_mb, wildcards, input)
            return int(min(math.ceil(needed * 2 ** (attempt - 1)), limit))

        return {
            "mem_mb": memory,
            "runtime": runtime,
            "gpu": None if self.gpus is None else int(gpu),
            "turns": 1 if grouped and on_gpu and self.has_queue else None,
            "progress": resumes,
            **on_gpu,
            **(self._on_found_card() if gpu and self._found else {}),
        }

    def _on_gpu(self) -> dict[str, Any]:
        own = {
            name.removeprefix(ON_GPU): value
            for name, value in self._settings.items()
            if name.startswith(ON_GPU) and value is not None
        }
        return own | {"local_gpus": self._unless_on_cluster(self.gpus)}

    def _on_found_card(self) -> dict[str, Any]:
        return {"cards": self._unless_on_cluster(1), "local_gpus": self._unless_on_cluster(self._found)}

    def _unless_on_cluster(self, count: int | None) -> Callable[[Wildcards], int | None]:
        """The executor is not yet known while the rules are read."""
        return lambda wildcards: (
            None if self._workflow.non_local_exec or self._workflow.remote_exec else count
        )


def gpu_prefix(wildcards: Wildcards, resources: Any) -> list[str]:
    """Put before a shell rule's command, it does for GPUs what `job.py` does for other rules."""
    counts = (json.dumps(resources.get(name)) for name in ("gpu", "local_gpus"))
    return [sys.executable, "-P", "-m", "parlata.runtime.gpu", *counts]


def _input_megabytes(paths: list[str], wildcards: Wildcards) -> float:
    """Inputs that the job's own group has yet to make count as large as the text that was read for them."""
    if "lang" not in dict(wildcards.items()) or all(Path(path).exists() for path in paths):
        return _megabytes(paths)
    sources, source = Path(wildcards.results, wildcards.lang, "sources"), wildcards.get("source", "*")
    read = (sources.glob(f"{source}/{files}") for files in ("parts/*.links.tsv", "aligned.tsv"))
    return max(_megabytes(paths), *map(_megabytes, read))


def _megabytes(paths: Iterable[str | Path]) -> float:
    files = {file for path in paths for file in files_under(Path(path))}
    return sum(file.stat().st_size for file in files) / 1e6


def _plain(setting: Any) -> Any:
    """Snakemake keeps a profile's value as an expression: text may be quoted, and a blank is `None`."""
    if isinstance(setting, str):
        return None if setting == "None" else setting.strip("'\"")
    return setting
