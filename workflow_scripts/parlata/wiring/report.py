"""What the reports are made from, and what they say was left out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parlata import ROOT
from parlata.wiring import people, scoring, systems
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, MODEL, SENTENCE_SCORES, TEST_SET, Plan, Wildcards

REPORT = LANG + "/report.html"
CORPUS_REPORT = LANG + "/corpus/report.html"
CORPUS_SUMMARY = LANG + "/corpus/summary.json"
TABLES = LANG + "/tables"
TEMPLATES = sorted(map(str, Path(ROOT, "workflow_scripts", "parlata", "report", "templates").glob("*")))


def absent_inputs(corpora: Corpora) -> Iterator[str]:
    for kind, inputs in (("source", corpora.entry.sources), ("test set", corpora.entry.test_sets)):
        for name, given in inputs.items():
            for _, absence in list(given.absences())[:1]:
                yield f"The optional {kind} '{name}' is left out: {absence}"
    if not corpora.sources:
        yield "None of its sources is on this machine, so there is no corpus to build."


def omissions(plan: Plan, results: str, lang: str) -> Iterator[str]:
    """What the config asks for and this run cannot do."""
    yield from absent_inputs(Corpora(plan, results, lang))
    yield from systems.omissions(plan, results, lang)


def corpus_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    corpora = Corpora.of(plan, wildcards)
    paired = [name for name, source in corpora.sources.items() if source.languages(wildcards.lang)]
    return {
        "reading": corpora.source_files(list(corpora.sources), "reading.json"),
        "cleaning": corpora.source_files(paired, "cleaning.json"),
        "kept": corpora.source_files(paired, "pairs.tsv"),
        "rejected": corpora.source_files(paired, "rejected.tsv"),
        **{
            name: [corpora.table(pair, f"{name}.tsv") for pair in corpora.pairs]
            for name in ("train", "valid", "test", "removed")
        },
        "split_notes": [corpora.table(pair, "split.json") for pair in corpora.pairs],
        "test_set_notes": [corpora.path(f"{TEST_SET}.json", test_set=test.name) for test in corpora.outside],
        "mono_notes": [corpora.path(f"{LANG}/corpus/mono.json")] if corpora.sources else [],
        "templates": TEMPLATES,
    }


def encoder_used(plan: Plan, wildcards: Wildcards) -> str | None:
    embeds = any(source.needs_encoder for source in Corpora.of(plan, wildcards).sources.values())
    return plan.config(wildcards).encoder.model if embeds else None


def _outputs(plan: Plan, wildcards: Wildcards) -> list[dict[str, str]]:
    return [
        scoring.outputs(plan, wildcards.results, wildcards.lang, test_set.name, direction)
        for test_set, direction in scoring.tasks(Corpora.of(plan, wildcards))
    ]


def compared(plan: Plan, wildcards: Wildcards) -> list[list[str]]:
    """For each test set and direction, the systems of its share of `translations`."""
    return list(map(list, _outputs(plan, wildcards)))


def report_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora = Corpora.of(plan, wildcards)
    models = dict.fromkeys(system.name for system, _ in scoring.scored_systems(plan, wildcards))
    tables = ("scores", "comparisons", "seeds", "forgetting") if corpora.test_sets() else ()
    return {
        "summary": corpora.path(CORPUS_SUMMARY),
        "score_tables": [corpora.path(f"{LANG}/{name}.tsv") for name in tables],
        "test_sets": [test_set.table for test_set, _ in scoring.tasks(corpora)],
        "sentences": scoring.parts(corpora, SENTENCE_SCORES),
        "score_notes": scoring.parts(corpora, scoring.SCORE_NOTES),
        "translations": [path for paths in _outputs(plan, wildcards) for path in paths.values()],
        "models": [corpora.path(MODEL, model=model) for model in models],
        "ratings": people.results(plan, wildcards.results, wildcards.lang),
        "templates": TEMPLATES,
    }


def error_metrics(plan: Plan, wildcards: Wildcards) -> list[str]:
    return [
        name for name, metric in plan.entry(wildcards).evaluation.metrics.items() if metric.lower_is_better
    ]
