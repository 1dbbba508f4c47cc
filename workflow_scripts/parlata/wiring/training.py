"""The inputs, settings and needs of the jobs that make a model."""

import re
from typing import Any

from parlata.config.bases import Pretrained, Scratch
from parlata.config.project import LanguageEntry
from parlata.config.recipes import Stage
from parlata.config.stage_data import Denoising
from parlata.text.languages import language
from parlata.wiring.code import spelling_packs, splitting_packs
from parlata.wiring.models import BACK_TRANSLATED, STAGE, VOCABULARY, Model, Synthetic, models_of
from parlata.wiring.plan import MODEL, Plan, Wildcards, safe_name

_USUAL_BILLIONS = 1.3


def base_name(base: Pretrained) -> str:
    return safe_name("@".join(filter(None, (base.model, base.revision))))


def located(plan: Plan, model: Model) -> dict[str, str]:
    """The input that says where a pretrained base is."""
    return (
        {"located": f"{plan.downloads}/bases/{base_name(model.pretrained)}.json"} if model.pretrained else {}
    )


def base_of(plan: Plan, wildcards: Wildcards) -> Pretrained:
    for config in plan.configs.values():
        bases = [
            *(entry.base for entry in config.languages.values()),
            *(r.base for r in config.recipes.values()),
        ]
        for base in bases:
            if isinstance(base, Pretrained) and base_name(base) == wildcards.base:
                return Pretrained(model=base.model, revision=base.revision)
    raise ValueError(f"No recipe has the base '{wildcards.base}'.")


def base_files(plan: Plan, wildcards: Wildcards) -> list[str]:
    folder = base_of(plan, wildcards).folder
    return [str(path) for path in sorted(folder.glob("[!.]*")) if path.is_file()] if folder else []


def lexicon(plan: Plan, model: Model, entry: LanguageEntry) -> dict[str, str]:
    base = model.recipe.base
    if not isinstance(base, Scratch):
        return {}
    wanted = {"words": base.desinence_bias, "lemmas": base.lemma_factors}
    return {key: plan.local(file) for key, file in entry.lexicon.files() if wanted[key]}


def model_of(plan: Plan, wildcards: Wildcards) -> Model:
    """The job's model or, for a step that models share, any one of them."""
    models = models_of(plan, wildcards)
    return models[wildcards.model] if wildcards.get("model") else models.with_key(wildcards.key)


def vocabulary_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    model = model_of(plan, wildcards)
    codes = model.start["spelling"]
    relatives = [relative for code in codes for relative in language(code).relatives]
    packs = {"packs": spelling_packs(*dict.fromkeys([*codes, *relatives]))}
    return model.vocabulary_texts | located(plan, model) | lexicon(plan, model, plan.entry(wildcards)) | packs


def stage_of(plan: Plan, wildcards: Wildcards) -> Stage:
    model = model_of(plan, wildcards)
    return model.recipe.stages[model.keys.index(wildcards.key) - 1]


def _folders(plan: Plan, wildcards: Wildcards, stages_name: str, end: int | None) -> dict[str, Any]:
    model, corpora = model_of(plan, wildcards), models_of(plan, wildcards).corpora
    return located(plan, model) | {
        "vocabulary": corpora.path(VOCABULARY, key=model.keys[0]),
        stages_name: [corpora.path(STAGE, key=key) for key in model.keys[1:end]],
    }


def stage_tables(plan: Plan, wildcards: Wildcards, kind: str) -> list[tuple[str, dict[str, Any]]]:
    """Each table to train or validate on, with its part. Denoising validates only where nothing else does."""
    model, corpora = model_of(plan, wildcards), models_of(plan, wildcards).corpora
    parts = model.parts(stage_of(plan, wildcards))
    if kind == "train":
        found = [(model.table(data, direction), data, direction) for data, direction in parts]
    else:
        translating = {direction: data for data, direction in parts if not isinstance(data, Denoising)}
        found = [
            (corpora.table(model.corpus(way), "valid.tsv"), data, way) for way, data in translating.items()
        ]
        found = found or [
            (corpora.table(pair, "valid.tsv"), *parts[0]) for pair in corpora.pairs if wildcards.lang in pair
        ]
    return [(table, {"data": data.plain(), "direction": direction}) for table, data, direction in found]


def stage_parts(plan: Plan, kind: str, wildcards: Wildcards) -> list[dict[str, Any]]:
    return [part for _, part in stage_tables(plan, wildcards, kind)]


def stage_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    model = model_of(plan, wildcards)
    tables = {
        kind: [table for table, _ in stage_tables(plan, wildcards, kind)] for kind in ("train", "valid")
    }
    folders = _folders(plan, wildcards, "earlier", model.keys.index(wildcards.key))
    return folders | tables | {"packs": spelling_packs(*model.start["spelling"])}


def finishing_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    return _folders(plan, wildcards, "stages", None)


def recipe_as_trained(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    """Without the beam, which only decoding reads."""
    recipe = model_of(plan, wildcards).recipe
    return recipe.model_dump(mode="json", exclude={"beam": True, "after": True, "base": {"billions"}})


def checkpoints(plan: Plan, wildcards: Wildcards) -> str:
    name = ".".join(filter(None, (wildcards.key, wildcards.get("shard"))))
    return f"{plan.store(wildcards)}/checkpoints/{name}"


def synthetic_of(plan: Plan, wildcards: Wildcards) -> Synthetic:
    return models_of(plan, wildcards).synthetic(wildcards.key)


def back_translation_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    models = models_of(plan, wildcards)
    data, direction = synthetic_of(plan, wildcards)
    return {
        "mono": models[data.by].mono,
        "translator": models.corpora.path(MODEL, model=data.by),
        "scorer": models.corpora.path(MODEL, model=data.scored_by or data.by),
        "packs": sorted({*splitting_packs(*direction), *spelling_packs(*direction)}),
    }


def selection_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora, key = models_of(plan, wildcards).corpora, synthetic_of(plan, wildcards).translation_key
    count = plan.config(wildcards).back_translation_shards
    shards = [corpora.path(BACK_TRANSLATED, key=key, shard=f"{n}of{count}") for n in range(1, count + 1)]
    return corpora.gate_inputs() | {"shards": shards}


def billions(model: Model) -> float:
    """Planning is offline, so the size comes from the config, the folder or the name."""
    base = model.pretrained
    if not base:
        return 0.01
    if base.billions:
        return base.billions
    if base.folder:
        return sum(path.stat().st_size for path in base.folder.glob("*")) / 4e9
    named = re.search(r"(\d+(?:\.\d+)?)([mb])\b", base.model.lower())
    return float(named[1]) / (1000 if named[2] == "m" else 1) if named else _USUAL_BILLIONS


def megabytes(plan: Plan, copies: float, wildcards: Wildcards) -> float:
    """Room for this many float32 copies of the job's model."""
    return 2000 + 4000 * copies * billions(_used(plan, wildcards))


def training_megabytes(plan: Plan, wildcards: Wildcards) -> float:
    """Without an adapter there are also gradients, two moments, the best weights and a save."""
    return 3000 + megabytes(plan, 2 if stage_of(plan, wildcards).lora else 7, wildcards)


def minutes(plan: Plan, for_a_billion: float, wildcards: Wildcards) -> float:
    return for_a_billion * max(0.15, billions(_used(plan, wildcards)))


def _used(plan: Plan, wildcards: Wildcards) -> Model:
    if wildcards.get("shard"):
        return models_of(plan, wildcards)[synthetic_of(plan, wildcards).data.by]
    return model_of(plan, wildcards)
