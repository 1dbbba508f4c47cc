"""Resubmitting and grouping jobs by what they need.

Snakemake's `retries` and `group` are fixed for a whole rule, so three of its methods are wrapped here.
"""

import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.resources import GroupResources

from parlata.io.files import ASIDE
from parlata.wiring.resources import Site, files_under

SMALL_MINUTES = 60
GROUP_MINUTES = 240
# Text among a job's resources that does not say where it runs.
_NOT_A_PLACE = ("mem", "disk", "disk_mb", "disk_mib", "tmpdir")


def resubmit_while_progressing(site: Site) -> None:
    """Count a job's `--retries` from the last attempt that saved progress."""
    started = time.time()
    saved_at: dict[str, float] = {}
    last_advance: dict[str, int] = {}

    def restart_times(job: Any) -> int:
        retries, progress = job.rule.restart_times, job.resources.get("progress")
        if retries and progress:
            newest = _last_change(Path(progress))
            if newest > saved_at.get(progress, started):
                saved_at[progress], last_advance[progress] = newest, job.attempt
                site.advances[progress] += 1
        return retries + last_advance.get(progress, 0)

    Job.restart_times = property(restart_times)


def _last_change(path: Path) -> float:
    """A save that was cut short does not count, or a job that dies while saving would never stop."""
    newest = 0.0
    for file in (file for file in files_under(path) if ASIDE not in str(file)):
        with suppress(FileNotFoundError):  # SLURM reports a job's end while it may still be saving.
            newest = max(newest, file.stat().st_mtime)
    return newest


def group_small_jobs(workflow: Any, site: Site) -> None:
    """Send short jobs to the queue together, to run one after another."""
    if workflow.remote_exec:
        workflow.global_resources["_nodes"] = 1  # One at a time, for the group has memory for no more.
    update_groups, layered = DAG.update_groups, GroupResources.basic_layered

    def with_ours(dag: Any) -> None:
        if workflow.non_local_exec:
            settings = workflow.group_settings
            # On its node a group is planned again. Kept whole, it starts one Snakemake, not one for each job.
            batches = [list(dag.needrun_jobs())] if workflow.remote_exec else _batches(dag)
            for number, jobs in enumerate((jobs for jobs in batches if len(jobs) > 1), 1):
                name = f"small_{number}"
                settings.group_components = {**settings.group_components, name: len(jobs)}
                for job in jobs:
                    job.group = name
                    inputs = [path for path in job.input if path != job.input.get("encoder")]
                    site.made_from |= dict.fromkeys(job.output, inputs)
        update_groups(dag)

    def in_series(toposorted_jobs: list[list[Any]], **options: Any) -> dict[str, Any]:
        total = dict(layered([[job] for layer in toposorted_jobs for job in layer], **options))
        if limit := total.get("max_runtime"):
            total["runtime"] = min(total["runtime"], limit)
        return total

    DAG.update_groups, GroupResources.basic_layered = with_ours, in_series


def _batches(dag: Any) -> list[list[Any]]:
    """Small jobs that run in the same place and at the same depth, cut into batches in running order.

    Depth rises along every edge that does not join two such jobs, so no batch can wait for itself.
    """
    jobs = [job for layer in dag.toposorted(set(dag.needrun_jobs())) for job in sorted(layer, key=dag.jobid)]
    places = {job: _place(job) for job in jobs}
    depths: dict[Any, int] = {}
    batches: dict[Any, list[list[Any]]] = defaultdict(lambda: [[]])
    for job in jobs:
        place = places[job]
        earlier = (other for other in dag.job_dependencies(job) if other in depths)
        depths[job] = max(
            (depths[other] + (not place or places[other] != place) for other in earlier), default=0
        )
        if place:
            filled = batches[depths[job], place]
            minutes = sum(member.resources.runtime for member in (*filled[-1], job))
            if minutes > min(GROUP_MINUTES, job.resources.max_runtime):
                filled.append([])
            filled[-1].append(job)
    return [batch for filled in batches.values() for batch in filled]


def _place(job: Any) -> frozenset[tuple[str, Any]] | None:
    """What a small job must share with its group: the partition, account and so on. None for other jobs."""
    if job.is_local or job.group:
        return None
    resources = dict(job.resources.items())
    is_short = resources.get("runtime", GROUP_MINUTES) <= SMALL_MINUTES
    if not is_short or "progress" in resources or "max_runtime" not in resources:
        return None
    texts = {
        name: text for name, text in resources.items() if isinstance(text, str) and name not in _NOT_A_PLACE
    }
    return frozenset({**texts, "gpu": resources.get("gpu", 0)}.items())
