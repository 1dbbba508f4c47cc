"""For rules/people.smk."""

from parlata.people.review import suggestions
from parlata.people.sheets.folder import digests
from parlata.wiring import evaluate
from parlata.wiring.plan import Wildcards, plan


def has_reviews(w: Wildcards) -> bool:
    return bool(digests(f"{plan.store(w)}/review/returned"))


def takes_suggestions(w: Wildcards) -> bool:
    """A named training set holds only its sources."""
    return has_reviews(w) and not w.subset


def suggestion_folder(w: Wildcards) -> str:
    return f"{plan.store(w)}/{suggestions.FOLDER}"


def suggestion_files(w: Wildcards) -> list[str]:
    return suggestions.files_of(suggestion_folder(w))


def rating_results(w: Wildcards) -> list[str]:
    """None until a sheet has come back."""
    names = ("systems", "agreement", "correlations") if digests(f"{plan.store(w)}/rating/returned") else ()
    return [f"{w.results}/{w.lang}/rating/{name}.tsv" for name in names]


def low_is_good(w: Wildcards) -> bool:
    limits = plan.source(w).cleaning()
    return limits.max_score is not None and limits.min_score is None


def rated_outputs(w: Wildcards) -> dict[str, str]:
    outputs = evaluate.outputs(w)
    chosen = plan.entry(w).people.rating.systems or outputs
    return {system: path for system, path in outputs.items() if system in chosen}
