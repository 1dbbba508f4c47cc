"""Which models are scored in which directions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from parlata.config.project import Config
from parlata.config.recipe_checks import helpers
from parlata.io.tables import Languages
from parlata.text.spelling import Space, spaces
from parlata.wiring import training
from parlata.wiring.code import spelling_packs, splitting_packs
from parlata.wiring.corpora import Corpora, TestSet, pair_of
from parlata.wiring.models import Model, Models, models_in
from parlata.wiring.plan import LANG, MODEL, Plan, Wildcards

EXPORT = LANG + "/exports/{model}"


class System(NamedTuple):
    """A model of ours, as it is scored in one direction."""

    name: str  # Its folder under models/ and translations/.
    recipe: str  # Shared by the models that differ only in their seed.
    writes: Space  # The spelling of its output.
    base: str | None  # If it was not trained in this direction: the system that shows what it forgot.


def systems_for(plan: Plan, results: str, lang: str, direction: Languages) -> list[System]:
    models = models_in(plan, results, lang)
    found: dict[str, System] = {}
    for recipe in models.listed:
        model = models[recipe]
        if _translates(model, direction):
            level = model.start["spelling"][direction[1]]
            writes: Space = level if level in ("tokenized", *spaces(direction[1])) else "raw"
            forgets = model.pretrained and model.recipe.stages and direction not in model.trained
            base = _untrained(models, model) if forgets else None
            found |= {name: System(name, recipe, writes, base) for name in models.seeded[recipe]}
            if base:
                found.setdefault(base, System(base, base, writes, None))
    return [*found.values()]


def _translates(model: Model, direction: Languages) -> bool:
    """A model from scratch can read only the languages that it has read, and write those it has written."""
    return bool(model.pretrained) or all(
        direction[side] in (trained[side] for trained in model.trained) for side in (0, 1)
    )


def _untrained(models: Models, model: Model) -> str:
    """A listed recipe that is just this model's base, or else that base named after its first recipe."""
    alike = [name for name in models.listed if models[name].keys[0] == model.keys[0]]
    return next((name for name in alike if not models[name].recipe.stages), f"{alike[0]}.base")


def test_set_of(plan: Plan, wildcards: Wildcards) -> TestSet:
    for test_set in Corpora.of(plan, wildcards).test_sets():
        if test_set.name == wildcards.test_set and set(test_set.languages) == set(pair_of(wildcards)):
            return test_set
    raise ValueError(f"{wildcards.lang} has no test set '{wildcards.test_set}' for {wildcards.pair}.")


def translation_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    direction = pair_of(wildcards)
    return {
        "model": MODEL.format(**wildcards),
        "table": test_set_of(plan, wildcards).table,
        "packs": sorted({*splitting_packs(*direction), *spelling_packs(direction[0])}),
    }


def exports(plan: Plan, config: Config, lang: str) -> list[str]:
    models = models_in(plan, config.results, lang)
    return [models.corpora.path(EXPORT, model=name) for name in models.listed]


def downloads(plan: Plan, config: Config, lang: str) -> list[str]:
    models = models_in(plan, config.results, lang)
    names = [*models.listed]
    for name in names:
        names += helpers(models[name].recipe)
    entry = models.corpora.entry
    inputs = (
        training.located(plan, models[name]) | training.lexicon(plan, models[name], entry) for name in names
    )
    return [*dict.fromkeys(path for files in inputs for path in files.values())]


def omissions(plan: Plan, results: str, lang: str) -> Iterator[str]:
    models = models_in(plan, results, lang)
    for name in models.corpora.entry.models if models.corpora.sources else ():
        if name in models.lacking:
            yield f"'{name}' is left out: {models.lacking[name]}"
            continue
        model = models[name]
        for number, stage in enumerate(model.recipe.stages, start=1):
            for data in stage.data:
                if all(data != found for found, _ in model.parts(stage)):
                    kind = " or ".join(getattr(data, "directions", ()))
                    yield f"Stage {number} of '{name}' goes without its {kind} pairs: no corpus has them."
        for test_set in models.corpora.test_sets():
            first, second = test_set.languages
            if not _translates(model, (first, second)) and not _translates(model, (second, first)):
                yield f"'{name}' is not scored on '{test_set.name}': it does not know {first}-{second}."
