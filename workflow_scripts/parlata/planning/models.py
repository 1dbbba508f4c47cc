"""A language's models, and the steps that they are made in.

Recipes that begin alike share their first steps. A step is known by a key, a digest of the settings that
lead to it, and is named after the first recipe that has it, as in `small.stage1`.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from parlata.config import recipe_checks
from parlata.config.bases import Pretrained
from parlata.config.project import Config
from parlata.config.recipes import Recipe, Stage
from parlata.config.stage_data import BackTranslation, Denoising, ParallelData, StageData
from parlata.io.files import short_digest
from parlata.io.tables import Languages
from parlata.planning.corpora import Corpora
from parlata.text.languages import language

_SENTENCES_FOR_A_TRIAL_STEP = 32
_USUAL_BILLIONS = 1.3


def _key(*settings: Any) -> str:
    return short_digest(json.dumps(settings, sort_keys=True))


class Synthetic(NamedTuple):
    """Back-translated pairs for one direction of training."""

    data: BackTranslation
    direction: Languages

    @property
    def translator(self) -> str:
        return self.data.by

    @property
    def scorer(self) -> str:
        return self.data.scored_by or self.data.by

    @property
    def translation_key(self) -> str:
        """Selections that differ share this."""
        settings = {"direction": self.direction, "limit": self.data.limit, "beam": self.data.beam}
        return _key(self.translator, self.scorer, settings)

    @property
    def key(self) -> str:
        return _key(self.translation_key, self.data.select.plain())


class Table(NamedTuple):
    """A table that a stage reads, for one direction of one entry of its `data`."""

    path: str
    data: StageData
    direction: Languages


class PhraseCorpus(NamedTuple):
    """How phrases are learned from one table of pairs."""

    limit: int
    without: list[str]  # Sources.


class Model:
    def __init__(self, name: str, recipe: Recipe, models: "Models") -> None:
        self.name, self.recipe, self._models, self._corpora = name, recipe, models, models.corpora
        self.pretrained = recipe.base if isinstance(recipe.base, Pretrained) else None

    def parts(self, *stages: Stage) -> list[tuple[StageData, Languages]]:
        corpora = self._corpora
        return [
            (data, direction)
            for stage in stages
            for data in stage.all_data()
            for direction in recipe_checks.directions(data, corpora.lang, corpora.entry, corpora.sources)
        ]

    def training_tables(self, stage: Stage) -> list[Table]:
        return [Table(self._table(*part), *part) for part in self.parts(stage)]

    def validation_tables(self, stage: Stage) -> list[Table]:
        """Denoising is validated only where nothing else is."""
        corpora, parts = self._corpora, self.parts(stage)
        translating = {direction: data for data, direction in parts if not isinstance(data, Denoising)}
        return [
            Table(corpora.table(self._pair(direction), "valid.tsv"), data, direction)
            for direction, data in translating.items()
        ] or [
            Table(corpora.table(pair, "valid.tsv"), *parts[0])
            for pair in corpora.pairs
            if corpora.lang in pair
        ]

    def _table(self, data: StageData, direction: Languages) -> str:
        if isinstance(data, Denoising):
            return f"{self._corpora.folder}/corpus/mono.tsv"
        if isinstance(data, BackTranslation):
            name = self._models.names[Synthetic(data, direction).key]
            return f"{self._corpora.folder}/training/synthetic/{name}/train.tsv"
        return self._corpora.training_tables(data.training_set)[self._pair(direction)]

    def _pair(self, direction: Languages) -> Languages:
        return direction if direction in self._corpora.pairs else (direction[1], direction[0])

    @cached_property
    def trained(self) -> list[Languages]:
        parts = self.parts(*self.recipe.readings)
        return [*dict.fromkeys(direction for data, direction in parts if not isinstance(data, Denoising))]

    @cached_property
    def start(self) -> dict[str, Any]:
        """A pretrained base is given all the entry's languages, so that every recipe can share it."""
        corpora = self._corpora
        pairs = [test_set.languages for test_set in corpora.test_sets] if self.pretrained else self.trained
        codes = dict.fromkeys([corpora.lang, *(code for pair in pairs for code in pair)])
        return {
            "base": self.recipe.base.model_dump(mode="json", exclude={"licence", "billions"}),
            "language": corpora.lang,
            "spelling": {code: self.recipe.spelling or language(code).spelling for code in codes},
        }

    @cached_property
    def vocabulary_tables(self) -> list[str]:
        parts = self.parts(*self.recipe.stages)
        real = [*dict.fromkeys(self._table(*part) for part in parts if part[0].type == "parallel")]
        return real if real and not self.pretrained else [*self._corpora.training_tables(None).values()]

    @cached_property
    def vocabulary_reads_mono(self) -> bool:
        parts = self.parts(*self.recipe.stages)
        return bool(self.pretrained) or any(data.type != "parallel" for data, _ in parts)

    @cached_property
    def phrase_corpora(self) -> dict[str, PhraseCorpus]:
        """By table. Empty for a model with no phrases."""
        found: dict[str, PhraseCorpus] = {}
        if (settings := self.recipe.phrases) and not self.pretrained:
            for data, direction in self.parts(*self.recipe.readings):
                if isinstance(data, ParallelData):
                    limit = min(settings.limit, data.limit or settings.limit)
                    without = [source for source, weight in data.weights.items() if not weight]
                    found.setdefault(self._table(data, direction), PhraseCorpus(limit, without))
        return found

    @cached_property
    def phrases_key(self) -> str:
        monolingual = self.recipe.phrases and self.recipe.phrases.monolingual
        return _key(self.phrase_corpora, monolingual, self.start["spelling"])

    @cached_property
    def keys(self) -> list[str]:
        """The vocabulary's, and then each stage's."""
        # Without the results folder and the languages, so that neither a move nor a test set changes them.
        tables = [table.rpartition("/corpus/")[2] for table in self.vocabulary_tables]
        spelling = self.start["spelling"]
        scratch = [] if self.pretrained else [tables, self.vocabulary_reads_mono, sorted(spelling)]
        keys = [_key(self.start["base"], spelling[self._corpora.lang], self.recipe.spelling, *scratch)]
        for stage in self.recipe.stages:
            keys.append(_key(keys[-1], self.recipe.seed, stage.plain()))
        return keys

    @property
    def steps(self) -> list[str]:
        """The vocabulary's name, and then each stage's."""
        return [self._models.names[key] for key in self.keys if self.recipe.has_network]

    @property
    def phrases_step(self) -> str | None:
        return self._models.names[self.phrases_key] if self.phrase_corpora else None

    @cached_property
    def billions(self) -> float:
        """Of weights. Planning is offline, so the size comes from the config, the folder or the name."""
        base = self.pretrained
        if not base:
            return 0.01
        if base.billions:
            return base.billions
        if base.folder:
            return sum(path.stat().st_size for path in base.folder.glob("*")) / 4e9
        named = re.search(r"(\d+(?:\.\d+)?)([mb])\b", base.model.lower())
        return float(named[1]) / (1000 if named[2] == "m" else 1) if named else _USUAL_BILLIONS


class Models:
    """Every model that the entry could make, listed or not: any result's path is a target."""

    def __init__(self, config: Config, lang: str) -> None:
        self.corpora = corpora = Corpora(config, lang)
        entry = corpora.entry
        self.lacking = {
            name: lack
            for name in config.recipes
            for lack in recipe_checks.lacks(name, config.recipes, lang, entry, corpora.sources)
        }
        self.listed = [name for name in dict.fromkeys(entry.models) if name not in self.lacking]
        self._all: dict[str, Model] = {}
        self.seeded: dict[str, list[str]] = {}  # By recipe: its model, and those with further seeds.
        for name in dict.fromkeys([*self.listed, *config.recipes]):
            if name not in self.lacking:
                recipe = _capped(recipe_checks.with_base(config.recipes[name], entry.base), config.max_steps)
                seeds = [seed for seed in entry.seeds if seed != recipe.seed and recipe.stages]
                variants: dict[str, dict[str, Any]] = {name: {}}
                variants |= {f"{name}.seed{seed}": {"seed": seed} for seed in seeds}
                self.seeded[name] = [*variants]
                if isinstance(recipe.base, Pretrained):
                    variants[f"{name}.base"] = {"stages": []}
                for variant, changes in variants.items():
                    self._all[variant] = Model(variant, recipe.model_copy(update=changes), self)

    def __getitem__(self, name: str) -> Model:
        if name not in self._all:
            raise ValueError(self.lacking.get(name) or f"There is no recipe '{name}'.")
        return self._all[name]

    @cached_property
    def needed(self) -> list[str]:
        """The listed recipes, and those that make their synthetic data."""
        names = [*self.listed]
        for name in names:
            names += (x for x in recipe_checks.helpers(self[name].recipe) if x not in names)
        return names

    def synthetic(self, name: str) -> Synthetic:
        return self._synthetic[name]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each step's name by its key."""
        names: dict[str, str] = {}
        for model in self._all.values():
            if model.phrase_corpora:
                names.setdefault(model.phrases_key, model.name)
            for number, key in enumerate(model.keys if model.recipe.has_network else ()):
                names.setdefault(key, f"{model.name}.stage{number}" if number else model.name)
        for name, synthetic in self._synthetic.items():
            names.setdefault(synthetic.key, name)
            names.setdefault(synthetic.translation_key, name)
        return names

    @cached_property
    def _synthetic(self) -> dict[str, Synthetic]:
        found: dict[str, Synthetic] = {}
        for model in self._all.values():
            for number, stage in enumerate(model.recipe.stages, start=1):
                for data, direction in model.parts(stage):
                    if isinstance(data, BackTranslation):
                        names = _numbered(f"{model.name}.stage{number}.{'-'.join(direction)}")
                        found[next(name for name in names if name not in found)] = Synthetic(data, direction)
        return found


def _numbered(name: str) -> Iterator[str]:
    return (f"{name}.{number}" if number > 1 else name for number in count(1))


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
