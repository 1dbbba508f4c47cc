"""What goes into a release."""

from collections.abc import Mapping
from typing import Any

from parlata.config.base import DRAWN_TEST
from parlata.config.project import Config
from parlata.config.source import Input
from parlata.wiring import scoring
from parlata.wiring.code import packs
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, Plan, Wildcards

RELEASE = LANG + "/release"


def release(plan: Plan, config: Config, lang: str) -> list[str]:
    corpora = Corpora(plan, config.results, lang)
    return [corpora.path(RELEASE)] if corpora.sources else []


def _tables(corpora: Corpora) -> list[str]:
    return [
        corpora.table(pair, f"{part}.tsv") for pair in corpora.pairs for part in ("train", "valid", "test")
    ]


def tasks(plan: Plan, wildcards: Wildcards) -> list[dict[str, Any]]:
    """Each test set in each direction, with the files of its translations."""
    return [
        {
            "name": test_set.name,
            "drawn": test_set.name == DRAWN_TEST,
            "direction": list(direction),
            "table": test_set.table,
            "outputs": scoring.outputs(plan, wildcards.results, wildcards.lang, test_set.name, direction),
        }
        for test_set, direction in scoring.tasks(Corpora.of(plan, wildcards))
    ]


def inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora = Corpora.of(plan, wildcards)
    files = (path for task in tasks(plan, wildcards) for path in (task["table"], *task["outputs"].values()))
    return {
        "tables": _tables(corpora),
        "mono": corpora.path(f"{LANG}/corpus/mono.tsv"),
        "task_files": list(dict.fromkeys(files)),
        "packs": packs(wildcards.lang),
    }


def terms(inputs: Mapping[str, Input]) -> dict[str, dict[str, Any]]:
    """Optional ones that are absent count too, since a frozen test set may hold their pairs."""
    return {
        name: given.model_dump(include={"type", "licence", "redistributable"})
        for name, given in inputs.items()
    }
