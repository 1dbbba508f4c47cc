"""Render a report: one file, with no script and nothing to fetch."""

import csv
import platform
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from jinja2 import DictLoader, Environment, StrictUndefined

from parlata.report.findings import Level
from parlata.report.score_tables import rounded
from parlata.text.languages import language

_PACKAGES = (
    *("parlata", "snakemake", "pymupdf", "mwparserfromhell", "heliport", "sentence-transformers"),
    *("torch", "transformers", "peft", "ctranslate2", "sacrebleu"),
)
_COST = ".benchmark.tsv"


def write_page(page: Path, templates: list[Path], logs: Path, described: dict[str, Any]) -> None:
    environment = Environment(
        loader=DictLoader({path.name: path.read_text(encoding="utf-8") for path in templates}),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "rounded": rounded,
        "number": "{:,}".format,
        "duration": _duration,
        "language": lambda code: language(code).names[0],
    }
    html = environment.get_template("page.html").render(
        {"tasks": [], "models": [], "forgetting": [], "ratings": {}, "is_public": False} | described,
        findings=sorted(described["findings"], key=lambda found: get_args(Level).index(found["level"])),
        costs=_costs(logs),
        versions={"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        written=datetime.now().astimezone(),
    )
    page.write_text(html, encoding="utf-8")


def _costs(logs: Path) -> list[dict[str, Any]]:
    """Each costly rule's jobs as they last ran, in the order in which the rules finished."""
    finished = {}
    for path in logs.rglob(f"[!.]*{_COST}"):
        with suppress(FileNotFoundError):  # A job that starts now removes its own.
            for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
                # Snakemake samples memory, and has no figure for a job that ended before the first sample.
                peak = 0 if row["max_rss"] in ("NA", "-") else round(float(row["max_rss"]))
                finished[path.stat().st_mtime, path] = {"seconds": float(row["s"]), "peak_mb": peak}
    by_rule = defaultdict(list)
    for (_, path), cost in sorted(finished.items()):
        by_rule[path.relative_to(logs).parts[0].removesuffix(_COST)].append(cost)
    return [
        {
            "rule": rule,
            "jobs": len(jobs),
            "seconds": sum(job["seconds"] for job in jobs),
            "peak_mb": max(job["peak_mb"] for job in jobs),
        }
        for rule, jobs in by_rule.items()
    ]


def _duration(seconds: float) -> str:
    size, unit = (3600, "h") if seconds >= 7200 else (60, "min") if seconds >= 120 else (1, "s")
    return f"{seconds / size:.1f} {unit}"
