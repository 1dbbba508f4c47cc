"""Which systems are scored on which test sets, in which directions."""

from collections.abc import Iterator
from typing import NamedTuple

from parlata.config.evaluation import ForTestSet, Output
from parlata.io.tables import Languages
from parlata.planning.corpora import Corpora, Task
from parlata.planning.models import Model, Models
from parlata.text.spelling import Space, spaces


class System(NamedTuple):
    """A model of ours, as it is scored in one direction."""

    name: str  # Its folder under models/ and translations/.
    recipe: str  # Shared by the models that differ only in their seed.
    writes: Space  # The spelling of its output.
    base: str | None  # If it was not trained in this direction: the system that shows what it forgot.


def systems_for(models: Models, direction: Languages) -> list[System]:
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


def scored_systems(models: Models) -> Iterator[tuple[System, str]]:
    """Our models, each with every direction that it is scored in."""
    for direction in dict.fromkeys(task.direction for task in models.corpora.tasks):
        for system in systems_for(models, direction):
            yield system, "-".join(direction)


def is_for(file: ForTestSet, task: Task) -> bool:
    return f"{file.test_set}.{file.direction}" == task.name


def imported(corpora: Corpora, task: Task) -> dict[str, Output]:
    """Other people's systems that the config gives an output for."""
    systems = corpora.entry.evaluation.systems
    return {name: output for name in systems for output in systems[name].outputs if is_for(output, task)}


def outputs(models: Models, task: Task) -> dict[str, str]:
    """Each compared system but `copy`, with its file of one line for each row of the test set."""
    folder, ours = models.corpora.folder, systems_for(models, task.direction)
    # A paired test subtracts the earlier system from the later, so bases come first.
    bases = {system.base for system in ours}
    names = sorted((system.name for system in ours), key=lambda name: name not in bases)
    return {name: f"{folder}/translations/{name}/{task.name}.txt" for name in names} | {
        name: f"{folder}/imported/{name}/{task.name}.txt" for name in imported(models.corpora, task)
    }


def omissions(models: Models) -> Iterator[str]:
    """What the config asks of the models and this run cannot do."""
    unable: dict[Languages, list[str]] = {}
    for name in models.corpora.entry.models if models.corpora.sources else ():
        if name in models.lacking:
            yield f"'{name}' is left out: {models.lacking[name]}"
            continue
        model = models[name]
        for number, stage in enumerate(model.recipe.stages, start=1):
            for data in stage.data:
                if all(data != found for found, _ in model.parts(stage)):
                    kind = " or ".join(getattr(data, "directions", ())) or "back-translated"
                    yield f"Stage {number} of '{name}' goes without its {kind} pairs: no source gives them."
        for first, second in dict.fromkeys(test_set.languages for test_set in models.corpora.test_sets):
            if not _translates(model, (first, second)) and not _translates(model, (second, first)):
                unable.setdefault((first, second), []).append(f"'{name}'")
    for pair, names in unable.items():
        yield f"Not scored on {'-'.join(pair)}, for lack of training in it: {', '.join(names)}."


def _translates(model: Model, direction: Languages) -> bool:
    """A network from scratch can read only the languages that it has read, and write those it has written."""
    if not model.recipe.has_network:
        return direction in model.trained
    return bool(model.pretrained) or all(
        direction[side] in (trained[side] for trained in model.trained) for side in (0, 1)
    )


def _untrained(models: Models, model: Model) -> str:
    """A listed recipe that is just this model's base, or else that base named after its first recipe."""
    alike = [name for name in models.listed if models[name].keys[0] == model.keys[0]]
    return next((name for name in alike if not models[name].recipe.stages), f"{alike[0]}.base")
