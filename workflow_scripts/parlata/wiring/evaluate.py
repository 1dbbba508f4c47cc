"""For rules/evaluate.smk."""

from parlata.config.evaluation import Comet, Output
from parlata.planning import systems
from parlata.planning.corpora import Task
from parlata.planning.names import safe_name
from parlata.wiring.packs import spelling_packs, splitting_packs
from parlata.wiring.plan import Wildcards, pair, plan


def task(w: Wildcards) -> Task:
    for found in plan.corpora(w).tasks:
        if found.name == f"{w.test_set}.{w.pair}":
            return found
    raise ValueError(f"{w.lang} has no test set '{w.test_set}' for {w.pair}.")


def task_names(w: Wildcards) -> list[str]:
    """Each test set in each direction, as in `flores.scn-ita`."""
    return [found.name for found in plan.corpora(w).tasks]


def test_table(w: Wildcards) -> str:
    return task(w).test_set.table


def outputs(w: Wildcards) -> dict[str, str]:
    """Each system's file under translations/ or imported/."""
    return systems.outputs(plan.models(w), task(w))


def translations(w: Wildcards) -> list[str]:
    return list(outputs(w).values())


def imported(w: Wildcards) -> Output:
    return systems.imported(plan.corpora(w), task(w))[w.model]


def imported_file(w: Wildcards) -> str:
    return plan.local(imported(w).path)


def trained_on(w: Wildcards) -> list[str]:
    return [plan.local(file) for file in plan.entry(w).evaluation.systems[w.model].trained_on]


def seen_by(w: Wildcards) -> list[str]:
    given = plan.entry(w).evaluation.systems
    return [name for name in systems.imported(plan.corpora(w), task(w)) if given[name].trained_on]


def writes(w: Wildcards) -> dict[str, str]:
    spaces: dict[str, str] = {name: given.writes for name, given in plan.entry(w).evaluation.systems.items()}
    spaces |= {system.name: system.writes for system in systems.systems_for(plan.models(w), pair(w))}
    return {name: spaces[name] for name in outputs(w)}


def reference_names(w: Wildcards) -> list[str]:
    given = plan.entry(w).test_sets.get(w.test_set)
    return given.references.get(pair(w)[1], []) if given else []


def _metric_tables(w: Wildcards) -> dict[str, str]:
    metrics = plan.entry(w).evaluation.metrics
    given = ((name, scores) for name in metrics for scores in metrics[name].scores)
    return {name: plan.local(scores.path) for name, scores in given if systems.is_for(scores, task(w))}


def metric_tables(w: Wildcards) -> list[str]:
    return list(_metric_tables(w).values())


def lower_is_better(w: Wildcards) -> dict[str, bool]:
    return {name: plan.entry(w).evaluation.metrics[name].lower_is_better for name in _metric_tables(w)}


def spbleu_model(w: Wildcards) -> str | list[str]:
    return plan.local(file) if (file := plan.entry(w).evaluation.spbleu) else []


def scoring_packs(w: Wildcards) -> list[str]:
    return sorted({*spelling_packs(pair(w)[1]), *splitting_packs(*pair(w))})


def recipes(w: Wildcards) -> dict[str, str]:
    return {system.name: system.recipe for system, _ in systems.scored_systems(plan.models(w))}


def bases(w: Wildcards) -> list[list[str]]:
    return [[one.name, way, one.base] for one, way in systems.scored_systems(plan.models(w)) if one.base]


def comet_folder(w: Wildcards) -> list[str]:
    comet = plan.entry(w).evaluation.comet
    return [f"{plan.downloads}/comet/{safe_name(comet.model)}"] if comet else []


def comet_settings(w: Wildcards) -> Comet:
    """Those of the model that is kept in the folder `w.encoder`."""
    asked = filter(None, (entry.evaluation.comet for _, entry in plan.entries()))
    return next(comet for comet in asked if safe_name(comet.model) == w.encoder)
