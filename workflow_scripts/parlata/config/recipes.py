"""Recipes: a base model and a list of training stages."""

from typing import Literal, Self

from pydantic import Field, model_validator

from parlata.config.base import Name, Settings
from parlata.config.bases import Base, Scratch
from parlata.config.stage_data import BackTranslation, ParallelData, StageData


class Lora(Settings):
    """A low-rank adapter on every attention projection. Tokens added to the base are trained with it."""

    rank: int = Field(32, ge=1)
    """Its rank."""
    alpha: float = Field(64, gt=0)
    """Its updates are scaled by `alpha` / `rank`."""
    dropout: float = Field(0.05, ge=0, lt=1)
    """Dropout on its input."""
    feed_forward: bool = False
    """Adapt the feed-forward layers too."""


class Stage(Settings):
    """One stretch of training, with a fresh optimiser."""

    data: list[StageData] = Field(default_factory=list)
    """What it trains on, shuffled together. By default, both directions of each of the language's corpora."""
    training_set: Name | None = None
    """Short for `data` that is both directions of one of the language's `training_sets`."""
    lora: Lora | None = None
    """Train an adapter: the last stage's, if its settings are the same. By default, train every weight."""
    new_adapter: bool = False
    """Merge the last stage's adapter into the model and begin another, even with the same settings."""
    epochs: int = Field(10, ge=1)
    """Most passes over the data."""
    max_steps: int | None = Field(None, ge=1)
    """Most updates. The schedule is laid over this or `epochs`, whichever ends first."""
    batch_tokens: int = Field(2000, ge=16)
    """Tokens of both sides in an update. A device with too little memory takes it in parts."""
    batch_pairs: int | None = Field(None, ge=1)
    """Pairs in an update, instead of `batch_tokens`."""
    max_tokens: int = Field(200, ge=8, le=1000)
    """Pairs with a longer side are left out and counted."""
    optimiser: Literal["adamw", "muon"] = "adamw"
    """Muon teaches a new model more in each update."""
    learning_rate: float | None = Field(None, gt=0)
    """The peak rate. By default 0.002 from scratch, 0.0002 with `lora`, and 0.00005 otherwise."""
    warmup: float = Field(0.1, ge=0, lt=1)
    """Share of the updates over which the rate rises."""
    decay: bool = True
    """Let the rate then fall linearly to zero."""
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    """Label smoothing."""
    validate_every: int | None = Field(None, ge=1)
    """Updates between validations. By default a tenth of the stage, and at least 50."""
    patience: int | None = Field(None, ge=1)
    """Stop after this many validations with no new best."""
    average: int = Field(1, ge=1, le=10)
    """End with the mean of this many best checkpoints, if that validates better than the best alone."""
    subword_dropout: float = Field(0, ge=0, lt=1)
    """BPE-dropout: the share of the merges that are left out, drawn anew for every few sentences."""
    patchwork: float = Field(0, ge=0, le=20)
    """Made-up pairs for each real one, sewn from aligned phrases of different sentences."""
    misspelling: float = Field(0, ge=0, le=1)
    """Share of a patchwork's source phrases in which one letter is changed."""
    guided_attention: float = Field(0, ge=0)
    """Weight of a loss that teaches attention the word alignment. Not for T5."""
    copy_lesson: float = Field(0, ge=0, lt=1)
    """Share of the updates, at the start, spent on copying scrambled text."""
    copy_task: float = Field(0, ge=0)
    """Examples of such copying that are mixed in afterwards, for each real example."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.data and self.training_set:
            raise ValueError("with 'data', put 'training_set' in its entry.")
        for data in self.data:
            if isinstance(data, BackTranslation) and data.select.best and data.select.worst:
                raise ValueError("select either the 'best' or the 'worst'.")
        return self

    def all_data(self) -> list[StageData]:
        return self.data or [ParallelData(type="parallel", training_set=self.training_set)]


class Phrases(Settings):
    """A phrase-based model, which learns both directions of each corpus."""

    training_set: Name | None = None
    """For a recipe with no stages: one of the language's `training_sets`. By default, all its sources."""
    limit: int = Field(30_000, ge=1)
    """Take a fixed random sample of this many pairs from each corpus."""
    monolingual: int = Field(50_000, ge=0)
    """Its language models also read a fixed random sample of this many sentences in each language."""


class Recipe(Settings):
    """How to make a model."""

    after: Name | None = None
    """Another recipe, whose stages come first and whose other keys are the defaults."""
    base: Base = Field(default_factory=Scratch)
    """The model to start from."""
    stages: list[Stage] = Field(default_factory=list)
    """Stages, each continuing from the best weights of the one before. A pretrained base needs none."""
    phrases: Phrases | None = None
    """From scratch only. With no stages, the model is phrase-based and has no network. With stages, phrases
    are learned from their `parallel` data too, and the network ranks their translations, unless the
    validation set shows one of the two to be better alone.
    """
    spelling: Literal["raw", "std", "full", "tokenized"] | None = None
    """The spelling that the model reads and writes. By default, what each language's pack says."""
    seed: int = Field(13, ge=0)
    """Seeds the weights, the order of the data, noise and dropout."""
    beam: int = Field(4, ge=1)
    """Beam width for translating."""
    unseen_word_penalty: float = Field(0, ge=0)
    """From scratch only: search a beam twice as wide, and charge each of its translations this much
    log-probability for every lower-case word that the training text lacks."""
    longest_input: int = Field(400, ge=8, le=1000)
    """A sentence of more tokens is translated in parts, cut at punctuation where possible."""

    @property
    def has_network(self) -> bool:
        return bool(self.stages) or not (self.phrases and isinstance(self.base, Scratch))

    @property
    def readings(self) -> list[Stage]:
        """Its stages or, for phrases alone, one that names their data."""
        if self.has_network or not self.phrases:
            return self.stages
        return [Stage(training_set=self.phrases.training_set)]

    def following(self, earlier: "Recipe") -> "Recipe":
        own = {key: getattr(self, key) for key in self.model_fields_set}
        return earlier.model_copy(update=own | {"after": None, "stages": [*earlier.stages, *self.stages]})
