"""The plan that a dry run prints: what will be built, why, and at what cost."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from parlata.cli.estimates import GPU_SPEED, UNKNOWN_PAIRS, Cost, Estimator, wall_seconds
from parlata.cli.retraining import announcements
from parlata.report.closing import Line, ranked
from parlata.runtime.resources import Site
from parlata.wiring.plan import Language, plan

# The folders of a language's results whose parts are listed by name.
_LISTED = {"sources": "sources", "test_sets": "test sets", "corpus": "corpora", "models": "models"}
_STEPS = ("lexicon", "training", "translations")  # Named only when nothing else is built.
_NEW = "not built yet"
# Params that are no settings: `job`, and the digests by which rules follow what people put into the store.
_METHOD = re.compile(r"\{'function': ")
_DIGESTS = re.compile(r"\{.*\.\w+['\"]: '[0-9a-f]{64}'\}")
# Where the jobs of one result have several reasons, the first of these is given.
_REASONS = {
    "forced": lambda reason: reason.forced,
    "an earlier run was cut short": lambda reason: reason.incomplete_output,
    "this release changed the method": lambda reason: any(map(_METHOD.match, _changed_params(reason))),
    "sheets or corrections changed": lambda reason: any(map(_DIGESTS.fullmatch, _changed_params(reason))),
    "settings changed": lambda reason: _changed_params(reason),
    "inputs were added or removed": lambda reason: reason.input_changed,
    "input files changed": lambda reason: reason.updated_input - reason.updated_input_run,
    _NEW: lambda reason: reason.missing_output,
    "made from what changes": lambda reason: True,
}
_MOST_NAMES = 8


def describe(workflow: Any) -> Iterator[Line]:
    jobs = [job for job in workflow.dag.needrun_jobs(exclude_finished=False) if job.output]
    yield Line(
        0, f"A run would do {_counted(len(workflow.dag), 'job')}. Nothing was built; --full lists them."
    )
    by_language = defaultdict(list)
    for job in jobs:
        if language := language_of(job):
            by_language[language].append(job)
    for language, own in sorted(by_language.items()):
        folder = Path(plan.corpora(language).folder)
        yield Line(1, f"\n{language.lang}, in {folder}")
        yield from (Line(2, f"  {line}") for line in _to_build(folder, own, workflow.dag))
        coming = {Path(path) for job in own for path in job.output}
        yield from ranked(1, (f"  {line}" for line in announcements(plan.models(language), coming)))
    yield from (Line(0, line) for line in _estimates(jobs, workflow))


def language_of(job: Any) -> Language | None:
    names = job.wildcards_dict or {}
    return Language(names["results"], names["lang"]) if {"results", "lang"} <= names.keys() else None


def _to_build(folder: Path, jobs: list[Any], dag: Any) -> Iterator[str]:
    results: dict[str, dict[str, set[str]]] = {kind: defaultdict(set) for kind in (*_LISTED.values(), "also")}
    steps: dict[str, set[str]] = defaultdict(set)
    for job in jobs:
        top, *inner = Path(job.output[0]).relative_to(folder).parts
        if top in _STEPS:
            reasons = steps[top]
        elif top not in _LISTED:
            reasons = results["also"][top.partition(".")[0]]
        elif top == "corpus" and not inner[1:]:
            reasons = results["also"]["monolingual text" if inner[0].startswith("mono") else "report"]
        else:
            reasons = results[_LISTED[top]][inner[0].removesuffix(".tsv")]
        reasons.add(_why(job, dag.reason(job)))
    for kind, found in (results if any(results.values()) else {"steps": steps}).items():
        by_reason = defaultdict(list)
        for name, reasons in sorted(found.items()):
            by_reason[min(reasons, key=list(_REASONS).index)].append(name)
        if by_reason:
            said = (f"{_listed(names)} ({why})" for why, names in by_reason.items())
            yield f"{kind + ':':<11}{'; '.join(said)}"


def _why(job: Any, reason: Any) -> str:
    if not any(Path(path).exists() for path in job.output):
        return _NEW
    return next(why for why, holds in _REASONS.items() if holds(reason))


def _changed_params(reason: Any) -> list[str]:
    """Snakemake gives the old and new values as text, without their names."""
    return [*reason.params_changed.only_new, *reason.params_changed.only_old]


def _estimates(jobs: list[Any], workflow: Any) -> Iterator[str]:
    estimator = Estimator(workflow.dag)
    costs = {job: estimator.cost(job) for job in jobs}
    yield "\nRough estimates, from file sizes, the recipes and docs/benchmarks.md:"
    yield f"  downloads: {_downloads(costs.values())}"
    needed, free = sum(cost.disk for cost in costs.values()), shutil.disk_usage(".").free
    yield f"  disk:      about {_size(needed)} more; {'only ' * (free < needed)}{_size(free)} free here"

    yield from _times(costs, workflow)
    if estimator.guessed:
        yield f"  Before `fetch`, a table counts as {UNKNOWN_PAIRS:,} pairs, and wikis' sizes are guesses."


def _times(costs: Mapping[Any, Cost], workflow: Any) -> Iterator[str]:
    site, cores = Site(workflow), workflow.resource_settings.cores
    nodes = (workflow.resource_settings.nodes or 1) if site.has_queue else 1
    place = "on the cluster, besides the queue," if site.has_queue else f"on {_counted(cores, 'core')}"

    def with_gpus(count: int) -> str:
        return _duration(wall_seconds(costs, workflow.dag, cores, nodes, count))

    helped = [cost for cost in costs.values() if cost.gpu_seconds]
    if not helped:
        yield f"  time:      about {with_gpus(0)} {place.rstrip(',')}"
        yield "  GPUs:      none would help much"
        return
    gpus, memory = site.gpus or 1, _size(max(cost.gpu_memory for cost in helped))
    cards, jobs = _counted(gpus, "GPU"), _counted(len(helped), "job")
    in_all = _duration(sum(cost.gpu_seconds for cost in helped))
    yield f"  time:      about {with_gpus(gpus)} {place} with {cards}; {with_gpus(0)} with none"
    yield f"  GPUs:      {jobs} can use one, for {in_all} in all; the largest needs over {memory}"
    yield f"  A GPU counts as {GPU_SPEED} times two cores, which was not measured."


def _downloads(costs: Iterable[Cost]) -> str:
    downloads = [cost.download for cost in costs if cost.download]
    known = sorted(((size, name) for name, size in downloads if size), reverse=True)
    parts = []
    if known:
        listed = _listed([f"{name} {_size(size)}" for size, name in known], most=4)
        parts.append(f"about {_size(sum(size for size, _ in known))} ({listed})")
    if unknown := len(downloads) - len(known):
        parts.append(f"{_counted(unknown, 'file')} of unknown size")
    return ", and ".join(parts) or "none"


def _listed(names: list[str], most: int = _MOST_NAMES) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _size(size: float) -> str:
    return f"{_rough(size / 1e9)} GB" if size >= 1e9 else f"{_rough(max(1, size / 1e6))} MB"


def _duration(seconds: float) -> str:
    unit, length = ("hour", 3600) if seconds >= 5400 else ("minute", 60)
    return _counted(_rough(max(1, round(seconds / length))), unit)


def _counted(number: int | str, thing: str) -> str:
    return f"{number} {thing}{'s' * (str(number) != '1')}"


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"
