"""For rules/release.smk."""

from typing import Any

from parlata.config.base import DRAWN_TEST
from parlata.planning import systems
from parlata.wiring.plan import Wildcards, plan


def tasks(w: Wildcards) -> list[dict[str, Any]]:
    """Each test set in each direction, with the files of its translations."""
    return [
        {
            "name": task.test_set.name,
            "drawn": task.test_set.name == DRAWN_TEST,
            "direction": list(task.direction),
            "table": task.test_set.table,
            "outputs": systems.outputs(plan.models(w), task),
        }
        for task in plan.corpora(w).tasks
    ]


def task_files(w: Wildcards) -> list[str]:
    return [*dict.fromkeys(path for task in tasks(w) for path in (task["table"], *task["outputs"].values()))]
