"""For rules/people.smk."""

from functools import cache
from pathlib import Path

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.io.files import file_digest
from parlata.wiring import evaluate
from parlata.wiring.plan import Wildcards, plan

_LITTER = ("thumbs.db", "desktop.ini")


@cache
def contents(folder: str) -> dict[str, str]:
    """Each file's digest by its name."""
    found = files_in(File(path=folder), ("",)) if Path(folder).is_dir() else []
    paths = (Path(str(file.path)) for file in found if file.name.lower() not in _LITTER)
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}


def has_reviews(w: Wildcards) -> bool:
    return bool(contents(f"{plan.store(w)}/review/returned"))


def rating_results(w: Wildcards) -> list[str]:
    """None until a sheet has come back."""
    names = ("systems", "agreement", "correlations") if contents(f"{plan.store(w)}/rating/returned") else ()
    return [f"{w.results}/{w.lang}/rating/{name}.tsv" for name in names]


def low_is_good(w: Wildcards) -> bool:
    limits = plan.source(w).cleaning()
    return limits.max_score is not None and limits.min_score is None


def rated_outputs(w: Wildcards) -> dict[str, str]:
    outputs = evaluate.outputs(w)
    chosen = plan.entry(w).people.rating.systems or outputs
    return {system: path for system, path in outputs.items() if system in chosen}
