"""Complete the recipes, and find those that a language cannot follow."""

from collections.abc import Iterable, Iterator, Mapping

from parlata.config.bases import Pretrained, Scratch
from parlata.config.project import LanguageEntry
from parlata.config.recipes import Recipe, Stage
from parlata.config.stage_data import BackTranslation, Denoising, ParallelData, StageData
from parlata.errors import suggest
from parlata.io.tables import Languages


def completed(recipes: Mapping[str, Recipe], name: str) -> Recipe:
    recipe = recipes[name]
    return recipe.following(completed(recipes, recipe.after)) if recipe.after else recipe


def helpers(recipe: Recipe) -> list[str]:
    """The recipes whose models make its synthetic data."""
    made = (data for stage in recipe.stages for data in stage.data if isinstance(data, BackTranslation))
    return [*dict.fromkeys(name for data in made for name in (data.by, data.scored_by) if name)]


def wrong_references(recipes: Mapping[str, Recipe]) -> Iterator[str]:
    def follow(chain: list[str]) -> Iterator[str]:
        recipe = recipes[chain[-1]]
        for name in filter(None, (recipe.after, *helpers(recipe))):
            if name not in recipes:
                yield f"recipes.{chain[-1]}: unknown recipe '{name}'. {suggest(name, recipes)}"
            elif name == chain[0]:
                yield f"recipes.{name}: it depends on itself, through {' -> '.join([*chain, name])}."
            elif name not in chain:
                yield from follow([*chain, name])

    for name in recipes:
        yield from follow([name])


def wrong_settings(recipes: Mapping[str, Recipe]) -> Iterator[str]:
    """For completed recipes."""
    for name, recipe in recipes.items():
        if isinstance(recipe.base, Scratch) and not recipe.readings:
            yield f"recipes.{name}.stages: a model from scratch needs at least one, or 'phrases'."
        if recipe.stages and recipe.phrases and recipe.phrases.training_set:
            yield f"recipes.{name}.phrases.training_set: phrases follow the stages' data, so name it there."
        if isinstance(recipe.base, Scratch) and recipe.stages and recipe.stages[0].lora:
            yield f"recipes.{name}.stages.0.lora: an adapter needs trained weights. Name a pretrained 'base'."
        for helper in helpers(recipe):
            if (
                recipes[helper].spelling in ("full", "tokenized")
                and recipes[helper].spelling != recipe.spelling
            ):
                yield f"recipes.{name}: '{helper}' writes '{recipes[helper].spelling}' text, and it does not."


def directions(data: StageData, own: str, entry: LanguageEntry, sources: Iterable[str]) -> list[Languages]:
    """The directions that these of the entry's sources give for this data."""
    found = _with_pairs(data, own, entry, sources)
    written = {code for name in sources for code in entry.sources[name].monolingual_languages(own)}
    return found if isinstance(data, ParallelData) else [way for way in found if way[1] in written]


def _with_pairs(data: StageData, own: str, entry: LanguageEntry, sources: Iterable[str]) -> list[Languages]:
    if isinstance(data, Denoising):
        return [(own, own)]
    if isinstance(data, ParallelData) and data.training_set:
        sources = [name for name in sources if name in entry.training_sets.get(data.training_set, ())]
    corpora = filter(None, (entry.sources[name].languages(own) for name in sources))
    return [*dict.fromkeys(data.among(corpora, own))]


def lacks(
    name: str, recipes: Mapping[str, Recipe], own: str, entry: LanguageEntry, sources: Iterable[str]
) -> Iterator[str]:
    """What the recipe needs that the entry, with only these sources, does not have."""
    recipe = recipes[name]
    if isinstance(recipe.base, Scratch):
        for key, wanted in (("words", recipe.base.desinence_bias), ("lemmas", recipe.base.lemma_factors)):
            if wanted and not getattr(entry.lexicon, key):
                yield f"the recipe '{name}' needs 'lexicon.{key}'."
    for stage in recipe.readings:
        for data in stage.all_data():
            wanted_set = getattr(data, "training_set", None)
            if wanted_set and wanted_set not in entry.training_sets:
                hint = suggest(wanted_set, entry.training_sets)
                yield f"the recipe '{name}' needs '{wanted_set}' among the 'training_sets'. {hint}"
            elif stage_needs(stage, data) and not directions(data, own, entry, sources):
                if ways := _with_pairs(data, own, entry, sources):
                    yield f"the recipe '{name}' {no_text(data.type, [target for _, target in ways])}"
                else:
                    where = f"the training set '{wanted_set}'" if wanted_set else "any source"
                    kind = " or ".join(getattr(data, "directions", ())) or "aligned"
                    yield f"the recipe '{name}' finds no {kind} pairs in {where}."
            for source in getattr(data, "weights", ()):
                if source not in entry.sources:
                    hint = suggest(source, entry.sources)
                    yield f"the recipe '{name}' weighs '{source}', which is no source. {hint}"
    for helper in helpers(recipe):
        yield from lacks(helper, recipes, own, entry, sources)


def stage_needs(stage: Stage, data: StageData) -> bool:
    return isinstance(data, Denoising) or not (data.optional and len(stage.data) > 1)


def no_text(kind: str, languages: Iterable[str]) -> str:
    return (
        f"has no monolingual {' or '.join(dict.fromkeys(languages))} text for its {kind.replace('_', '-')}. "
        "Add a `monolingual` or `wikipedia` source that has some."
    )


def with_base(recipe: Recipe, base: Pretrained | None) -> Recipe:
    return (
        recipe.model_copy(update={"base": base}) if base and isinstance(recipe.base, Pretrained) else recipe
    )
