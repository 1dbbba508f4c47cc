"""What is scored, and from which files."""

from typing import Any

from parlata.wiring.corpora import Corpora, pair_of
from parlata.wiring.plan import SCORES, TRANSLATION, Plan, Wildcards
from parlata.wiring.systems import systems_for, test_set_of


def scored_models(plan: Plan, wildcards: Wildcards) -> list[str]:
    return [
        system.name for system in systems_for(plan, wildcards.results, wildcards.lang, pair_of(wildcards))
    ]


def scoring_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    return {
        "table": test_set_of(plan, wildcards).table,
        "translations": [
            TRANSLATION.format(**wildcards, model=model) for model in scored_models(plan, wildcards)
        ],
    }


def score_parts(plan: Plan, wildcards: Wildcards) -> list[str]:
    return [
        SCORES.format(**wildcards, test_set=test_set.name, pair="-".join(direction))
        for test_set in Corpora.of(plan, wildcards).test_sets()
        for direction in (test_set.languages, test_set.languages[::-1])
    ]
