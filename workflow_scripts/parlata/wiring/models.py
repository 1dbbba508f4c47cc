"""A language's models, and the steps that they are made in.

A step is named by a digest of all that leads to it, so recipes that begin alike share their first jobs.
"""

import json
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from parlata.config import recipe_checks
from parlata.config.bases import Pretrained
from parlata.config.recipes import Recipe, Stage
from parlata.config.stage_data import BackTranslation, Denoising, StageData
from parlata.io.files import short_digest
from parlata.io.tables import Languages
from parlata.text.languages import language
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, Plan, Wildcards

VOCABULARY = LANG + "/training/vocabularies/{key}"
STAGE = LANG + "/training/stages/{key}"
BACK_TRANSLATED = LANG + "/training/back_translated/{key}/{shard}.tsv"
SYNTHETIC = LANG + "/training/synthetic/{key}"
_SENTENCES_FOR_A_TRIAL_STEP = 32


def _key(*settings: Any) -> str:
    return short_digest(json.dumps(settings, sort_keys=True))


class Synthetic(NamedTuple):
    data: BackTranslation
    direction: Languages

    @property
    def translation(self) -> dict[str, Any]:
        """Selections that differ share this."""
        return {"direction": self.direction, "limit": self.data.limit, "beam": self.data.beam}

    @property
    def translation_key(self) -> str:
        return _key(self.data.by, self.data.scored_by or self.data.by, self.translation)

    @property
    def key(self) -> str:
        return _key(self.translation_key, self.data.select.plain())


class Model:
    def __init__(self, recipe: Recipe, corpora: Corpora, lang: str) -> None:
        self.recipe, self._corpora, self._lang = recipe, corpora, lang
        self.pretrained = recipe.base if isinstance(recipe.base, Pretrained) else None

    def parts(self, *stages: Stage) -> list[tuple[StageData, Languages]]:
        corpora = self._corpora
        return [
            (data, direction)
            for stage in stages
            for data in stage.all_data()
            for direction in recipe_checks.directions(data, self._lang, corpora.entry, corpora.sources)
        ]

    def table(self, data: StageData, direction: Languages) -> str:
        if isinstance(data, Denoising):
            return self.mono
        if isinstance(data, BackTranslation):
            return self._corpora.path(f"{SYNTHETIC}/train.tsv", key=Synthetic(data, direction).key)
        return self._corpora.training_tables(data.training_set)[self.corpus(direction)]

    def corpus(self, direction: Languages) -> Languages:
        return direction if direction in self._corpora.pairs else (direction[1], direction[0])

    @property
    def mono(self) -> str:
        return self._corpora.path(f"{LANG}/corpus/mono.tsv")

    @cached_property
    def trained(self) -> list[Languages]:
        parts = self.parts(*self.recipe.stages)
        return [*dict.fromkeys(direction for data, direction in parts if not isinstance(data, Denoising))]

    @cached_property
    def start(self) -> dict[str, Any]:
        """A pretrained base is given all the entry's languages, so that every recipe can share it."""
        pairs = (
            [test_set.languages for test_set in self._corpora.test_sets()]
            if self.pretrained
            else self.trained
        )
        codes = dict.fromkeys([self._lang, *(code for pair in pairs for code in pair)])
        return {
            "base": self.recipe.base.model_dump(mode="json", exclude={"licence", "billions"}),
            "language": self._lang,
            "spelling": {code: self.recipe.spelling or language(code).spelling for code in codes},
        }

    @cached_property
    def vocabulary_texts(self) -> dict[str, Any]:
        parts = self.parts(*self.recipe.stages)
        real = [*dict.fromkeys(self.table(*part) for part in parts if part[0].type == "parallel")]
        tables = real if real and not self.pretrained else [*self._corpora.training_tables(None).values()]
        reads_mono = self.pretrained or any(data.type != "parallel" for data, _ in parts)
        return {"tables": tables} | ({"mono": self.mono} if reads_mono else {})

    @cached_property
    def keys(self) -> list[str]:
        """The vocabulary's, and then each stage's."""
        # Without the results folder and the languages, so that neither a move nor a test set renames them.
        tables = [table.rpartition("/corpus/")[2] for table in self.vocabulary_texts["tables"]]
        scratch = (
            []
            if self.pretrained
            else [tables, "mono" in self.vocabulary_texts, sorted(self.start["spelling"])]
        )
        keys = [_key(self.start["base"], self.start["spelling"][self._lang], self.recipe.spelling, *scratch)]
        for stage in self.recipe.stages:
            keys.append(_key(keys[-1], self.recipe.seed, stage.plain()))
        return keys


class Models:
    """Every model that the entry could make, listed or not: any result's path is a target."""

    def __init__(self, plan: Plan, results: str, lang: str) -> None:
        config = plan.configs[results]
        self.corpora = corpora = Corpora(plan, results, lang)
        entry = corpora.entry
        self.lacking = {
            name: lack
            for name in config.recipes
            for lack in recipe_checks.lacks(name, config.recipes, lang, entry, corpora.sources)
        }
        self._all: dict[str, Model] = {}
        self.seeded: dict[str, list[str]] = {}  # By recipe: its model, and those with further seeds.
        for name, recipe in config.recipes.items():
            if name not in self.lacking:
                recipe = _capped(recipe_checks.with_base(recipe, entry.base), config.max_steps)
                seeds = [seed for seed in entry.seeds if seed != recipe.seed and recipe.stages]
                variants: dict[str, dict[str, Any]] = {name: {}}
                variants |= {f"{name}.seed{seed}": {"seed": seed} for seed in seeds}
                self.seeded[name] = [*variants]
                if isinstance(recipe.base, Pretrained):
                    variants[f"{name}.base"] = {"stages": []}
                for variant, changes in variants.items():
                    self._all[variant] = Model(recipe.model_copy(update=changes), corpora, lang)
        self.listed = [name for name in dict.fromkeys(entry.models) if name not in self.lacking]

    def __getitem__(self, name: str) -> Model:
        if name not in self._all:
            raise ValueError(self.lacking.get(name) or f"There is no recipe '{name}'.")
        return self._all[name]

    def with_key(self, key: str) -> Model:
        return next(model for model in self._all.values() if key in model.keys)

    def synthetic(self, key: str) -> Synthetic:
        return next(found for found in self._synthetic() if key in (found.key, found.translation_key))

    def _synthetic(self) -> Iterator[Synthetic]:
        for model in self._all.values():
            for data, direction in model.parts(*model.recipe.stages):
                if isinstance(data, BackTranslation):
                    yield Synthetic(data, direction)


models_in = cache(Models)


def models_of(plan: Plan, wildcards: Wildcards) -> Models:
    return models_in(plan, wildcards.results, wildcards.lang)


def _capped(recipe: Recipe, cap: int | None) -> Recipe:
    if not cap:
        return recipe

    def capped_data(data: StageData) -> StageData:
        most = cap * _SENTENCES_FOR_A_TRIAL_STEP
        is_costly = isinstance(data, BackTranslation)
        return data.model_copy(update={"limit": min(most, data.limit or most)}) if is_costly else data

    stages = [
        stage.model_copy(
            update={"max_steps": min(cap, stage.max_steps or cap), "data": [*map(capped_data, stage.data)]}
        )
        for stage in recipe.stages
    ]
    return recipe.model_copy(update={"stages": stages})
