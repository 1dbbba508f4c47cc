"""Which sheets go out, and which have come back."""

from pathlib import Path
from types import SimpleNamespace

from parlata.wiring.plan import LANG, Plan

RATING_RESULTS = ("systems", "agreement", "correlations")


def results(plan: Plan, results: str, lang: str) -> list[str]:
    """What the language's default target builds from returned sheets. Reviews act through the corpus."""
    names = SimpleNamespace(results=results, lang=lang)
    if not any(Path(plan.store(names), "rating", "returned").glob("*")):
        return []
    return [f"{LANG}/rating/{name}.tsv".format(**vars(names)) for name in RATING_RESULTS]
