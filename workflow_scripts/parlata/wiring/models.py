"""For rules/models.smk."""

from pathlib import Path
from typing import Any

from parlata.config.bases import Pretrained, Scratch
from parlata.config.recipe_checks import stage_needs
from parlata.config.recipes import Stage
from parlata.models.store.versions import RESTORED
from parlata.planning.models import Model, Synthetic, Table
from parlata.planning.names import safe_name
from parlata.text.languages import language
from parlata.wiring.packs import spelling_packs, splitting_packs
from parlata.wiring.plan import Wildcards, plan


def model(w: Wildcards) -> Model:
    """The job's model; for back-translation, the one that translates."""
    return plan.models(w)[w.get("model") or synthetic(w).translator]


def stage(w: Wildcards) -> Stage:
    return model(w).recipe.stages[int(w.stage) - 1]


def synthetic(w: Wildcards) -> Synthetic:
    return plan.models(w).synthetic(w.synthetic)


def base_name(base: Pretrained) -> str:
    return safe_name("@".join(filter(None, (base.model, base.revision))))


def base(w: Wildcards) -> Pretrained:
    """The pretrained model that `w.base` names."""
    bases: list[Any] = [entry.base for _, entry in plan.entries()]
    bases += [recipe.base for config in plan.configs.values() for recipe in config.recipes.values()]
    for found in bases:
        if isinstance(found, Pretrained) and base_name(found) == w.base:
            return Pretrained(model=found.model, revision=found.revision)
    raise ValueError(f"No recipe has the base '{w.base}'.")


def base_files(w: Wildcards) -> list[str]:
    folder = base(w).folder
    return [str(path) for path in sorted(folder.glob("[!.]*")) if path.is_file()] if folder else []


def located(w: Wildcards, name: str | None = None) -> str | list[str]:
    """The file that says where the model's pretrained base is, if it has one."""
    pretrained = (plan.models(w)[name] if name else model(w)).pretrained
    return f"{plan.downloads}/bases/{base_name(pretrained)}.json" if pretrained else []


def word_list(w: Wildcards, name: str | None = None) -> str | list[str]:
    shape, file = plan.models(w)[name or w.model].recipe.base, plan.entry(w).lexicon.words
    return plan.local(file) if file and isinstance(shape, Scratch) and shape.desinence_bias else []


def lemma_table(w: Wildcards, name: str | None = None) -> str | list[str]:
    shape, file = plan.models(w)[name or w.model].recipe.base, plan.entry(w).lexicon.lemmas
    return plan.local(file) if file and isinstance(shape, Scratch) and shape.lemma_factors else []


def vocabulary_packs(w: Wildcards) -> list[str]:
    codes = model(w).start["spelling"]
    return spelling_packs(
        *dict.fromkeys([*codes, *(one for code in codes for one in language(code).relatives)])
    )


def vocabulary(w: Wildcards) -> str | list[str]:
    steps = model(w).steps
    return f"{w.results}/{w.lang}/training/vocabularies/{steps[0]}" if steps else []


def phrases(w: Wildcards) -> str | list[str]:
    step = model(w).phrases_step
    return f"{w.results}/{w.lang}/training/phrases/{step}" if step else []


def stages(w: Wildcards) -> list[str]:
    """The names of the model's stages; for a job that trains one, of those before it."""
    return model(w).steps[1 : int(w.stage) if w.get("stage") else None]


def training_tables(w: Wildcards) -> list[str]:
    return [table.path for table in model(w).training_tables(stage(w))]


def validation_tables(w: Wildcards) -> list[str]:
    return [table.path for table in model(w).validation_tables(stage(w))]


def choice_tables(w: Wildcards) -> list[str]:
    """The validation sets that choose between a model's network and its phrases, if it has both."""
    stages = model(w).recipe.stages if model(w).phrases_step else []
    return sorted({table.path for one in stages for table in model(w).validation_tables(one)})


def entries(tables: list[Table]) -> list[dict[str, Any]]:
    return [{"data": table.data.plain(), "direction": table.direction} for table in tables]


def checkpoints(w: Wildcards) -> str:
    """The folder ends in the step's key, by which it is found again if another recipe lends its name."""
    if w.get("stage"):
        name, key = f"{w.model}.stage{w.stage}", f".{model(w).keys[int(w.stage)]}"
    else:
        name, key = f"{w.synthetic}.", f"{synthetic(w).translation_key}.{w.shard}"
    folder = Path(plan.store(w), "checkpoints")
    return str(next(folder.glob(f"*{key}"), folder / f"{name}{key}"))


def restored(w: Wildcards) -> str:
    return f"{plan.store(w)}/models/{w.model}/{RESTORED}"


def recipe_as_trained(w: Wildcards) -> dict[str, Any]:
    """Without the beam, which only decoding reads."""
    return model(w).recipe.model_dump(
        mode="json", exclude={"beam": True, "after": True, "base": {"billions"}}
    )


def needed_text(w: Wildcards) -> list[tuple[str, str, list[str]]]:
    """For each use of monolingual text: the recipe, the type of data, and the languages that would serve."""
    return [
        (name, data.type, [target for found, (_, target) in plan.models(w)[name].parts(one) if found == data])
        for name in plan.models(w).needed
        for one in plan.models(w)[name].recipe.stages
        for data in one.data
        if data.type != "parallel" and stage_needs(one, data)
    ]


def back_translation_packs(w: Wildcards) -> list[str]:
    return sorted({*splitting_packs(*synthetic(w).direction), *spelling_packs(*synthetic(w).direction)})


def back_translated_shards(w: Wildcards) -> list[str]:
    name, count = plan.models(w).names[synthetic(w).translation_key], plan.config(w).back_translation_shards
    return [f"{name}/{number}of{count}" for number in range(1, count + 1)]


def megabytes(w: Wildcards, copies: float) -> float:
    """Room for this many float32 copies of the job's model."""
    return 2000 + 4000 * copies * model(w).billions


def minutes(w: Wildcards, for_a_billion: float) -> float:
    return for_a_billion * max(0.15, model(w).billions)
