"""Which sheets go out, and which have come back."""

import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from parlata.config.base import File
from parlata.config.project import Config
from parlata.config.source import files_in
from parlata.errors import suggest
from parlata.io.files import file_digest
from parlata.wiring import scoring
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, SCORES, SENTENCE_SCORES, Plan, Wildcards
from parlata.wiring.systems import test_set_of

CORRECTIONS = LANG + "/review/corrections.tsv"
REVIEW_SHEETS = LANG + "/review/sheets/{source}"
RATING = LANG + "/rating"
RATING_SHEETS = RATING + "/sheets/{test_set}.{pair}.tsv"
_RATING_RESULTS = ("systems", "agreement", "correlations")
_LITTER = ("thumbs.db", "desktop.ini")


@cache
def contents(folder: str) -> dict[str, str]:
    """Each file's digest by its name. As a param, this notices a sheet replaced by one with an older date."""
    found = files_in(File(path=folder), ("",)) if Path(folder).is_dir() else []
    paths = (Path(str(file.path)) for file in found if file.name.lower() not in _LITTER)
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}


def corrections(plan: Plan, wildcards: Wildcards) -> dict[str, str]:
    """The `corrections` input, once a review sheet has come back."""
    if not contents(f"{plan.store(wildcards)}/review/returned"):
        return {}
    return {"corrections": CORRECTIONS.format(results=wildcards.results, lang=wildcards.lang)}


def low_is_good(plan: Plan, wildcards: Wildcards) -> bool:
    limits = plan.source(wildcards).cleaning()
    return limits.max_score is not None and limits.min_score is None


def results(plan: Plan, results: str, lang: str) -> list[str]:
    """What the language's default target builds from returned sheets. Reviews act through the corpus."""
    names = SimpleNamespace(results=results, lang=lang)
    if not contents(f"{plan.store(names)}/rating/returned"):
        return []
    return [f"{RATING}/{name}.tsv".format(**vars(names)) for name in _RATING_RESULTS]


def review(plan: Plan, config: Config, lang: str) -> list[str]:
    corpora = Corpora(plan, config.results, lang)
    sheets = [
        corpora.path(f"{REVIEW_SHEETS}.tsv", source=n) for names in corpora.pairs.values() for n in names
    ]
    _say_where(plan, config, lang, "review", sheets)
    return sheets


def rating(plan: Plan, config: Config, lang: str) -> list[str]:
    """Sheets for each test set on which a chosen system translates into the language."""
    corpora = Corpora(plan, config.results, lang)
    asked = corpora.entry.people.rating
    tasks = [
        (test_set.name, direction, scoring.outputs(plan, config.results, lang, test_set.name, direction))
        for test_set, direction in scoring.tasks(corpora)
        if direction[1] == (asked.into or lang)
    ]
    for key, names, known in (
        ("test_sets", asked.test_sets, {name for name, _, _ in tasks}),
        ("systems", asked.systems, {system for _, _, systems in tasks for system in systems}),
    ):
        for name in (name for name in names if name not in known):
            sys.exit(
                f"languages.{lang}.people.rating.{key}: '{name}' is not scored "
                f"into {asked.into or lang}. {suggest(name, sorted(known))}"
            )
    sheets = [
        corpora.path(RATING_SHEETS, test_set=name, pair="-".join(direction))
        for name, direction, systems in tasks
        if name in (asked.test_sets or [name]) and systems.keys() & (asked.systems or systems)
    ]
    _say_where(plan, config, lang, "rating", sheets)
    return sheets + results(plan, config.results, lang)


def _say_where(plan: Plan, config: Config, lang: str, kind: str, sheets: list[str]) -> None:
    folder = f"{plan.store(SimpleNamespace(results=config.results, lang=lang))}/{kind}"
    said = f"The sheets to send go to {folder}/outgoing. Put filled ones in {folder}/returned."
    lacking = "no source has pairs" if kind == "review" else "no system translates into the language"
    print(f"{lang}: {said if sheets else f'There are no {kind} sheets to make: {lacking}.'}", file=sys.stderr)


def rated_outputs(plan: Plan, wildcards: Wildcards) -> dict[str, str]:
    outputs = scoring.job_outputs(plan, wildcards)
    chosen = plan.entry(wildcards).people.rating.systems or outputs
    return {system: path for system, path in outputs.items() if system in chosen}


def rating_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    return {
        "table": test_set_of(plan, wildcards).table,
        "translations": list(rated_outputs(plan, wildcards).values()),
        "scores": SCORES.format(**wildcards),
        "sentence_scores": SENTENCE_SCORES.format(**wildcards),
    }
