"""The models that a recipe can start from."""

from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from parlata.config.base import File, Settings
from parlata.config.source import Dispensable
from parlata.errors import suggest

PREFIX_FIELDS = ("source", "target", "source_code", "target_code")


class Scratch(Settings):
    """A Transformer in NLLB's architecture with random weights, and a vocabulary learned from the corpus."""

    vocabulary: int | None = Field(None, ge=16)
    """Joint BPE vocabulary size. By default it follows the size of the corpus."""
    desinence_bias: bool = False
    """Learn the vocabulary from the language's `lexicon.words` too, so that endings become pieces."""
    lemma_factors: bool = False
    """Add to each source piece an embedding of its word's lemma, from the language's `lexicon.lemmas`."""
    head_start: bool = True
    """Begin with heads that look at a token's neighbours and one that copies, and not all at random."""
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
    """Dropout on residual branches."""
    embedding_dropout: float | None = Field(None, ge=0, lt=1)
    """Dropout on embeddings. By default, `dropout`."""
    inner_dropout: float = Field(0, ge=0, lt=1)
    """Dropout on attention weights and inside the feed-forward layers."""

    @classmethod
    def keys_allowed(cls) -> list[str]:
        return [*cls.model_fields, "model"]

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"'heads' must divide the width, {self.width}.")
        return self


class Pretrained(Settings):
    """NLLB of any size, or a model of the T5 family. A string stands for `model`."""

    model: str = Field(min_length=1)
    """A folder, or a name on the Hugging Face hub."""
    revision: str | None = None
    """A commit, tag or branch on the hub. The commit that was downloaded is recorded in the card."""
    prefix: str | None = None
    """For T5, what goes before each sentence, with the languages' names `{source}` and `{target}` or their
    short codes `{source_code}` and `{target_code}`. By default MADLAD-400's `<2{target_code}>` where the
    model has such tokens, and otherwise `translate {source} to {target}:`."""
    licence: str | None = None
    """For the card. By default, what the model's own card says."""
    billions: float | None = Field(None, gt=0)
    """Its number of weights, from which a cluster job's memory follows. By default, the size in its name."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        for _, field, _, _ in Formatter().parse(self.prefix or ""):
            if field is not None and field not in PREFIX_FIELDS:
                raise ValueError(f"'prefix' has the unknown field '{field}'. {suggest(field, PREFIX_FIELDS)}")
        if self.model.startswith((".", "/", "~")) and not self.folder:
            raise ValueError(f"{self.model} is not a folder.")
        return self

    @property
    def folder(self) -> Path | None:
        """None for a model on the hub."""
        return path if (path := Path(self.model).expanduser()).is_dir() else None


def _kind(given: Any) -> str:
    named = isinstance(given, str | Pretrained) or (isinstance(given, dict) and "model" in given)
    return "pretrained" if named else "scratch"


Base = Annotated[
    Annotated[Scratch, Tag("scratch")] | Annotated[Pretrained, Tag("pretrained")], Discriminator(_kind)
]


class Lexicon(Dispensable):
    """Word lists of the language, for models from scratch. Without them, their recipes are left out."""

    words: File | None = None
    """For `desinence_bias`: word forms, one a line or in a table's first column."""
    lemmas: File | None = None
    """For `lemma_factors`: a JSON object from form to lemma, or a table of `form` and `lemma`."""
