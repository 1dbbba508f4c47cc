"""What each model trains on, and what it is scored on."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from parlata.config.project import Config
from parlata.config.recipes import Recipe
from parlata.tables import Languages
from parlata.text.spelling import Space
from parlata.wiring.code import packs, splitting_packs
from parlata.wiring.corpora import Corpora, TestSet, pair_of
from parlata.wiring.plan import MODEL, Plan, Wildcards


def recipe(plan: Plan, wildcards: Wildcards) -> Recipe:
    """The recipe as it is trained: capped by the config's `max_steps`."""
    config = plan.config(wildcards)
    found = config.recipes[wildcards.model]
    if cap := config.max_steps:
        stages = [
            stage.model_copy(update={"max_steps": min(cap, stage.max_steps or cap)}) for stage in found.stages
        ]
        return found.model_copy(update={"stages": stages})
    return found


def training_settings(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    """Without the beam, which only decoding reads."""
    return {key: value for key, value in recipe(plan, wildcards).plain().items() if key != "beam"}


def _stage_tables(corpora: Corpora, recipe: Recipe) -> list[tuple[int, Languages, str]]:
    return [
        (index, pair, table)
        for index, stage in enumerate(recipe.stages)
        for pair, table in corpora.training_tables(stage.training_set).items()
    ]


def train_stages(plan: Plan, wildcards: Wildcards) -> list[int]:
    return [index for index, _, _ in _stage_tables(Corpora.of(plan, wildcards), recipe(plan, wildcards))]


def training_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    corpora = Corpora.of(plan, wildcards)
    tables = _stage_tables(corpora, recipe(plan, wildcards))
    pairs = dict.fromkeys(pair for _, pair, _ in tables)
    return {
        "train": [table for _, _, table in tables],
        "valid": [corpora.table(pair, "valid.tsv") for pair in pairs],
        "packs": packs(*sorted({code for pair in pairs for code in pair})),
    }


def models_for(plan: Plan, corpora: Corpora, results: str, languages: Languages) -> list[str]:
    """The entry's models that know both languages."""
    recipes = plan.configs[results].recipes
    return [
        name
        for name in corpora.entry.models
        if set(languages) <= {code for _, pair, _ in _stage_tables(corpora, recipes[name]) for code in pair}
    ]


class System(NamedTuple):
    """A model of ours, as it is scored in one direction."""

    name: str  # Its folder under models/ and translations/.
    recipe: str  # Shared by the models that differ only in their seed.
    writes: Space  # The spelling of its output.
    base: str | None  # If it was not trained in this direction: the system that shows what it forgot.


def systems_for(plan: Plan, results: str, lang: str, direction: Languages) -> list[System]:
    found = models_for(plan, Corpora(plan, results, lang), results, direction)
    return [System(name, name, "raw", None) for name in found]


def test_set_of(plan: Plan, wildcards: Wildcards) -> TestSet:
    for test_set in Corpora.of(plan, wildcards).test_sets():
        if test_set.name == wildcards.test_set and set(test_set.languages) == set(pair_of(wildcards)):
            return test_set
    raise ValueError(f"{wildcards.lang} has no test set '{wildcards.test_set}' for {wildcards.pair}.")


def translation_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    return {
        "model": MODEL.format(**wildcards),
        "table": test_set_of(plan, wildcards).table,
        "packs": splitting_packs(*pair_of(wildcards)),
    }


def downloads(plan: Plan, config: Config, lang: str) -> list[str]:
    return []


def omissions(plan: Plan, results: str, lang: str) -> Iterator[str]:
    found = Corpora(plan, results, lang)
    for test_set in found.test_sets():
        for model in sorted({*found.entry.models} - {*models_for(plan, found, results, test_set.languages)}):
            both = " and ".join(test_set.languages)
            yield f"'{model}' is not scored on '{test_set.name}': it is not trained on both {both}."
