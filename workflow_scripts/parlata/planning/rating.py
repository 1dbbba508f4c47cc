"""Which translations go to raters."""

from parlata.errors import ParlataError, suggest
from parlata.planning.corpora import Task
from parlata.planning.models import Models
from parlata.planning.systems import outputs


def rated_tasks(models: Models) -> list[Task]:
    """Each test set on which a chosen system translates into the language."""
    lang, asked = models.corpora.lang, models.corpora.entry.people.rating
    into = asked.into or lang
    systems = {
        task: outputs(models, task).keys() for task in models.corpora.tasks if task.direction[1] == into
    }
    for key, given, known in (
        ("test_sets", asked.test_sets, {task.test_set.name for task in systems}),
        ("systems", asked.systems, {name for names in systems.values() for name in names}),
    ):
        for name in (name for name in given if name not in known):
            raise ParlataError(
                f"languages.{lang}.people.rating.{key}: '{name}' is not scored "
                f"into {into}. {suggest(name, sorted(known))}"
            )
    return [
        task
        for task, names in systems.items()
        if task.test_set.name in (asked.test_sets or [task.test_set.name])
        and names & (asked.systems or names)
    ]
