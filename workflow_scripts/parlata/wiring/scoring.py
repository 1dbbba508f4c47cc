"""What is scored, and from which files."""

from collections.abc import Iterator
from typing import Any

from parlata.config.evaluation import Comet, ForTestSet, Output
from parlata.config.project import LanguageEntry
from parlata.io.tables import Languages
from parlata.wiring.code import spelling_packs, splitting_packs
from parlata.wiring.corpora import Corpora, TestSet, pair_of
from parlata.wiring.plan import LANG, SCORES, TRANSLATION, Plan, Wildcards, safe_name
from parlata.wiring.systems import System, systems_for, test_set_of

IMPORTED = LANG + "/imported/{model}/{test_set}.{pair}.txt"
SEEN = LANG + "/imported/{model}/{test_set}.{pair}.seen.tsv"
COMPARISONS = LANG + "/scores/{test_set}.{pair}.comparisons.tsv"
COMET_SCORES = LANG + "/scores/{test_set}.{pair}.comet.tsv"
SCORE_NOTES = LANG + "/scores/{test_set}.{pair}.json"


def tasks(corpora: Corpora) -> Iterator[tuple[TestSet, Languages]]:
    """Every test set in each direction."""
    for test_set in corpora.test_sets():
        yield test_set, test_set.languages
        yield test_set, test_set.languages[::-1]


def _is_for(file: ForTestSet, test_set: str, direction: Languages) -> bool:
    return (file.test_set, file.direction) == (test_set, "-".join(direction))


def _brought_in(entry: LanguageEntry, test_set: str, direction: Languages) -> dict[str, Output]:
    return {
        name: output
        for name, system in entry.evaluation.systems.items()
        for output in system.outputs
        if _is_for(output, test_set, direction)
    }


def _ours(plan: Plan, results: str, lang: str, direction: Languages) -> list[System]:
    """A paired test subtracts the earlier system from the later, so bases come first."""
    systems = systems_for(plan, results, lang, direction)
    bases = {system.base for system in systems}
    return sorted(systems, key=lambda system: system.name not in bases)


def outputs(plan: Plan, results: str, lang: str, test_set_name: str, direction: Languages) -> dict[str, str]:
    """Each compared system but `copy`, with its file of one line for each row of the test set."""
    names = {"results": results, "lang": lang, "test_set": test_set_name, "pair": "-".join(direction)}
    brought_in = _brought_in(plan.configs[results].languages[lang], test_set_name, direction)
    return {
        system.name: TRANSLATION.format(**names, model=system.name)
        for system in _ours(plan, results, lang, direction)
    } | {name: IMPORTED.format(**names, model=name) for name in brought_in}


def job_outputs(plan: Plan, wildcards: Wildcards) -> dict[str, str]:
    return outputs(plan, wildcards.results, wildcards.lang, wildcards.test_set, pair_of(wildcards))


def imported_output(plan: Plan, wildcards: Wildcards) -> Output:
    return _brought_in(plan.entry(wildcards), wildcards.test_set, pair_of(wildcards))[wildcards.model]


def seen_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    return {
        "trained_on": list(
            map(plan.local, plan.entry(wildcards).evaluation.systems[wildcards.model].trained_on)
        ),
        "table": test_set_of(plan, wildcards).table,
        "packs": splitting_packs(*pair_of(wildcards)),
    }


def writes(plan: Plan, wildcards: Wildcards) -> dict[str, str]:
    ours = systems_for(plan, wildcards.results, wildcards.lang, pair_of(wildcards))
    spaces: dict[str, str] = {
        name: system.writes for name, system in plan.entry(wildcards).evaluation.systems.items()
    }
    spaces |= {system.name: system.writes for system in ours}
    return {name: spaces[name] for name in job_outputs(plan, wildcards)}


def seen_by(plan: Plan, wildcards: Wildcards) -> list[str]:
    entry = plan.entry(wildcards)
    names = _brought_in(entry, wildcards.test_set, pair_of(wildcards))
    return [name for name in names if entry.evaluation.systems[name].trained_on]


def reference_names(plan: Plan, wildcards: Wildcards) -> list[str]:
    given = plan.entry(wildcards).test_sets.get(wildcards.test_set)
    return given.references.get(pair_of(wildcards)[1], []) if given else []


def _metric_tables(plan: Plan, wildcards: Wildcards) -> dict[str, str]:
    return {
        name: plan.local(scores.path)
        for name, metric in plan.entry(wildcards).evaluation.metrics.items()
        for scores in metric.scores
        if _is_for(scores, wildcards.test_set, pair_of(wildcards))
    }


def lower_is_better(plan: Plan, wildcards: Wildcards) -> dict[str, bool]:
    metrics = plan.entry(wildcards).evaluation.metrics
    return {name: metrics[name].lower_is_better for name in _metric_tables(plan, wildcards)}


def scoring_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    direction = pair_of(wildcards)
    return {
        "table": test_set_of(plan, wildcards).table,
        "translations": list(job_outputs(plan, wildcards).values()),
        "seen": [SEEN.format(**wildcards, model=name) for name in seen_by(plan, wildcards)],
        "comet": [COMET_SCORES.format(**wildcards)] if plan.entry(wildcards).evaluation.comet else [],
        "metric_tables": list(_metric_tables(plan, wildcards).values()),
        "packs": sorted({*spelling_packs(direction[1]), *splitting_packs(*direction)}),
    }


def parts(corpora: Corpora, pattern: str) -> list[str]:
    return [corpora.path(pattern, test_set=test.name, pair="-".join(way)) for test, way in tasks(corpora)]


def join_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    corpora = Corpora.of(plan, wildcards)
    return {"score_parts": parts(corpora, SCORES), "comparison_parts": parts(corpora, COMPARISONS)}


def scored_systems(plan: Plan, wildcards: Wildcards) -> Iterator[tuple[System, str]]:
    """Our models, each with every direction that it is scored in."""
    for direction in dict.fromkeys(way for _, way in tasks(Corpora.of(plan, wildcards))):
        for system in systems_for(plan, wildcards.results, wildcards.lang, direction):
            yield system, "-".join(direction)


def comet_folder(plan: Plan, comet: Comet) -> str:
    return f"{plan.downloads}/comet/{safe_name(comet.model)}"


def comet_of(plan: Plan, wildcards: Wildcards) -> Comet:
    """The settings of the model that is kept in the folder `wildcards.encoder`."""
    asked = filter(None, (entry.evaluation.comet for _, entry in plan.entries()))
    return next(comet for comet in asked if safe_name(comet.model) == wildcards.encoder)
