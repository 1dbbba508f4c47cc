"""Say what a run will train, and why."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from parlata.config.recipes import Recipe
from parlata.models.store.versions import Shelf, Version, trained_models
from parlata.planning.models import Model, Models
from parlata.runtime.methods import FIRST_TRAINING_METHOD, method_of

_MOST_CHANGES = 4


def announcements(models: Models, coming: Collection[Path]) -> Iterator[str]:
    """`coming` holds the outputs of the jobs that the run has to do."""
    folder = Path(models.corpora.folder)
    present = trained_models(folder)
    new = []
    for name in sorted(path.name for path in coming if path.parent == folder / "models"):
        shelf = Shelf(Path(models.corpora.store), name)
        if not shelf.restored() and any(folder / "training" / x in coming for x in _training(models[name])):
            if known := [*filter(None, [present.get(name)]), *shelf.versions()]:
                prospect = _prospect(models[name], known, _rebuilt(folder, coming))
                yield f"'{name}' {prospect} The model {known[0].id} stays in the store."
            else:
                new.append(f"'{name}'")
    if new:
        yield f"{', '.join(new)} will be trained, because the store has no such model."


def _training(model: Model) -> list[str]:
    """Its steps that train. Beside a network, learning phrases is too quick to count."""
    if model.recipe.has_network:
        return [f"stages/{step}" for step in model.steps[1:]]
    return [f"phrases/{model.phrases_step}"]


def _prospect(model: Model, known: list[Version], rebuilt: str) -> str:
    changes = [list(_changes(_trained_by(version), _settings(model.recipe))) for version in known]
    if all(changes):
        more = ", ..." * (len(changes[0]) > _MOST_CHANGES)
        listed = ", ".join(changes[0][:_MOST_CHANGES])
        return f"will be retrained, because its recipe has changed ({listed}{more})."
    alike = (
        version.record["stages"][-1] for version, changed in zip(known, changes, strict=True) if not changed
    )
    method = method_of("models.train" if model.recipe.has_network else "models.phrases.train")
    if method not in (stage.get("method", FIRST_TRAINING_METHOD) for stage in alike):
        return "will be retrained, because this release has changed the method of training."
    return f"will be retrained only if its text or its base turns out to have changed{rebuilt}."


def _rebuilt(folder: Path, coming: Collection[Path]) -> str:
    """The earliest things that training rests on and that this run makes again."""
    for kind, pattern, name in (
        ("source", "sources/*/pairs.tsv", lambda path: path.parent.name),
        ("source", "sources/*/mono.jsonl", lambda path: path.parent.name),
        ("test set", "test_sets/*.tsv", lambda path: path.stem),
        ("corpus", "corpus/*/train*.tsv", lambda path: path.parent.name),
    ):
        if names := sorted({name(path) for path in coming if path.relative_to(folder).match(pattern)}):
            return f": this run rebuilds the {kind} {f', the {kind} '.join(map(repr, names))}"
    return ""


def _trained_by(version: Version) -> dict[str, Any]:
    return _settings(Recipe.model_validate(version.record["recipe"]))


def _settings(recipe: Recipe) -> dict[str, Any]:
    """Those that bear on the weights."""
    if not recipe.has_network:
        return recipe.model_dump(mode="json", include={"phrases", "spelling"})
    settings = recipe.model_dump(mode="json", include={"base", "seed", "spelling"})
    settings["base"] = {
        key: value for key, value in settings["base"].items() if key not in ("licence", "billions")
    }
    return settings | {
        f"stage {number}": stage.plain() for number, stage in enumerate(recipe.stages, start=1)
    }


def _changes(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(old.get(key), new.get(key), f"{name} {key}".strip())
    elif old != new:
        is_short = not any(isinstance(value, dict | list) for value in (old, new))
        yield (
            f"{name}: {'unset' if old is None else old} -> {'unset' if new is None else new}"
            if is_short
            else name
        )
