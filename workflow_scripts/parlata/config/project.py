"""The top of the config: languages, and where their results go."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from parlata.config.base import LanguageCode, Name, Settings
from parlata.config.bases import Lexicon, Pretrained
from parlata.config.diagnostics import Diagnostics
from parlata.config.dictionary import DictionarySource
from parlata.config.encoder import EncoderSettings
from parlata.config.evaluation import Evaluation
from parlata.config.people import People
from parlata.config.recipes import Recipe
from parlata.config.texts import AlignedText, MonolingualSource, ParallelSource
from parlata.config.translations import DocumentsSource, JournalSource
from parlata.config.wikipedia import Wikimedia, WikipediaSource

AnySource = Annotated[
    JournalSource | DocumentsSource | WikipediaSource | ParallelSource | DictionarySource | MonolingualSource,
    Field(discriminator="type"),
]


def _check_folder(folder: str) -> str:
    if "{" in folder or "}" in folder:
        raise ValueError("Snakemake reads braces as wildcards; choose a folder without them.")
    return os.path.normpath(Path(folder).expanduser())


Folder = Annotated[str, Field(min_length=1), AfterValidator(_check_folder)]


class Split(Settings):
    """How validation and test sets are drawn. Once drawn they are frozen, whatever these keys say later."""

    size: int = Field(1000, ge=1)
    """Most pairs in each of the two sets."""
    share: float = Field(0.05, gt=0, le=0.4)
    """Largest share of a corpus for each of the two sets, besides lines that another corpus holds out."""
    sources: list[Name] = Field(default_factory=list)
    """Draw from these sources only, in each corpus that has any of them. By default, from all."""
    ocr: bool = False
    """Draw pairs that were read by OCR too. By default, only a corpus with next to no others does."""
    version: int = Field(1, ge=1)
    """Raise this to draw new sets. The old ones are kept, and come back if you lower it."""


class LanguageEntry(Settings):
    """One language's sources, test sets and models."""

    sources: dict[Name, AnySource] = Field(min_length=1)
    """Sources by name. Of pairs found twice, the earlier source's copy is kept."""
    test_sets: dict[Name, AlignedText] = Field(default_factory=dict)
    """Outside test sets by name. The set drawn from each corpus is scored too, as `test`."""
    training_sets: dict[Name, list[Name]] = Field(default_factory=dict)
    """Named lists of sources, for recipes to train on."""
    split: Split = Field(default_factory=Split)
    """How validation and test sets are drawn."""
    models: list[Name] = Field(default_factory=list)
    """The recipes to train and score. With none, only the corpus is built and `copy` is scored."""
    base: Pretrained | None = None
    """Replaces the base of every recipe that has a pretrained one, for example by a folder."""
    seeds: list[Annotated[int, Field(ge=0)]] = Field(default_factory=list)
    """Train each model again with each of these seeds, as `{recipe}.seed{number}`."""
    lexicon: Lexicon = Field(default_factory=Lexicon)
    """Word lists for the recipes that use them."""
    evaluation: Evaluation = Field(default_factory=Evaluation)
    """What is scored beside the models, and how."""
    people: People = Field(default_factory=People)
    """Review and rating sheets."""
    diagnostics: Diagnostics | None = None
    """Multi-parallel text on which to examine the encoder."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        misplaced = Config.model_fields.keys() - cls.model_fields.keys()
        for key in misplaced.intersection(given) if isinstance(given, dict) else ():
            raise ValueError(f"'{key}' belongs at the top level, beside 'languages'.")
        return given


class Config(Settings):
    """The top level."""

    languages: dict[LanguageCode, LanguageEntry] = Field(min_length=1)
    """Languages by ISO 639-3 code, or by a plain name where there is no code."""
    results: Folder = "results"
    """Where results go. Everything in it can be rebuilt."""
    store: Folder | None = None
    """Where frozen test sets, sheets and trained models are kept. By default, `results` plus `-store`."""
    downloads: Folder = "downloads"
    """Where downloads and the prepared encoder go. Runs can share it."""
    encoder: EncoderSettings = Field(default_factory=EncoderSettings)
    """The sentence encoder."""
    wikimedia: Wikimedia = Field(default_factory=Wikimedia)
    """Where Wikipedia's dumps are downloaded from."""
    recipes: dict[Name, Recipe] = Field(default_factory=dict)
    """Recipes of your own, beside those in `config/recipes.yaml`."""
    models: list[Name] = Field(default_factory=list)
    """Recipes to train beside each language's own `models`, as in `--config models=nllb,madlad`. A config
    file that has this key or `recipes`, and no `languages`, adds to the config that would be read without it.
    """
    max_steps: int | None = Field(None, ge=1)
    """Caps the updates of every training stage, for a trial run. Back-translation is capped to match."""
    back_translation_shards: int = Field(4, ge=1, le=200)
    """Jobs among which each direction's back-translation is shared."""

    @field_validator("models", mode="before")
    @classmethod
    def _as_list(cls, given: Any) -> Any:
        return given.replace(",", " ").split() if isinstance(given, str) else given
