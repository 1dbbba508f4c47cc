"""Recipes: a base model and a list of training stages."""

from pydantic import Field

from parlata.config.base import Name, Settings


class Scratch(Settings):
    """A Transformer in NLLB's architecture with random weights, and a vocabulary learned from the corpus."""

    vocabulary: int = Field(1000, ge=16)
    """Joint BPE vocabulary size."""
    width: int = Field(192, ge=8, multiple_of=8)
    """Size of the embeddings and hidden states."""
    heads: int = Field(4, ge=1)
    """Attention heads; must divide `width`."""
    feed_forward: int = Field(768, ge=8)
    """Size of the feed-forward layers."""
    encoder_layers: int = Field(3, ge=1)
    """Encoder depth."""
    decoder_layers: int = Field(2, ge=1)
    """Decoder depth."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """Dropout on embeddings and residual branches."""


class Stage(Settings):
    """One stretch of training, on both directions of each of the language's corpora."""

    training_set: Name | None = None
    """One of the language's `training_sets`. By default, all its sources."""
    copy_lesson: float = Field(0, ge=0, lt=1)
    """Share of the updates, at the start, spent on copying scrambled text. Teaches a new model to attend."""
    copy_task: float = Field(0, ge=0)
    """Examples of such copying that are mixed in afterwards, for each real example."""
    epochs: int = Field(10, ge=1)
    """Most passes over the data."""
    max_steps: int | None = Field(None, ge=1)
    """Most updates. The schedule is laid over this or `epochs`, whichever ends first."""
    batch_tokens: int = Field(2000, ge=16)
    """Tokens of both sides in an update, padding included."""
    max_tokens: int = Field(200, ge=8, le=1000)
    """Pairs with a longer side are left out and counted."""
    learning_rate: float = Field(2e-3, gt=0)
    """The peak rate."""
    warmup: float = Field(0.1, ge=0, lt=1)
    """Share of the updates over which the rate rises; it then falls linearly to zero."""
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    """Label smoothing."""


class Recipe(Settings):
    """How to make a model."""

    base: Scratch = Field(default_factory=Scratch)
    """The model to start from."""
    stages: list[Stage] = Field(min_length=1)
    """Stages, each continuing from the best weights of the one before."""
    seed: int = Field(13, ge=0)
    """Seeds the weights, the order of the data and dropout."""
    beam: int = Field(4, ge=1)
    """Beam width for translating."""
