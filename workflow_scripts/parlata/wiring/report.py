"""For rules/report.smk."""

from parlata import ROOT
from parlata.planning import systems
from parlata.wiring.plan import Wildcards, plan

TEMPLATES = sorted(map(str, (ROOT / "workflow_scripts/parlata/report/templates").glob("*")))


def encoder_used(w: Wildcards) -> str | None:
    embeds = any(source.needs_encoder for source in plan.corpora(w).sources.values())
    return plan.config(w).encoder.model if embeds else None


def score_tables(w: Wildcards) -> list[str]:
    return ["scores", "comparisons", "seeds", "forgetting"] if plan.corpora(w).tasks else []


def test_tables(w: Wildcards) -> list[str]:
    return [task.test_set.table for task in plan.corpora(w).tasks]


def compared(w: Wildcards) -> list[list[str]]:
    """For each test set and direction, the systems of its share of `translations`."""
    return [list(systems.outputs(plan.models(w), task)) for task in plan.corpora(w).tasks]


def translations(w: Wildcards) -> list[str]:
    return [path for task in plan.corpora(w).tasks for path in systems.outputs(plan.models(w), task).values()]


def scored_models(w: Wildcards) -> list[str]:
    return list(dict.fromkeys(system.name for system, _ in systems.scored_systems(plan.models(w))))


def model_omissions(w: Wildcards) -> list[str]:
    return list(systems.omissions(plan.models(w)))


def error_metrics(w: Wildcards) -> list[str]:
    return [name for name, metric in plan.entry(w).evaluation.metrics.items() if metric.lower_is_better]
