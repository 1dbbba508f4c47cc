"""The kinds of data that a stage can train on."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from parlata.config.base import LANGUAGE, Name, Settings
from parlata.io.tables import Languages

OWN, PARTNER = "own", "partner"
Direction = Annotated[str, Field(pattern=f"^{LANGUAGE}-{LANGUAGE}$")]


class Directed(Settings):
    """Keys of the data that comes in pairs."""

    directions: list[Direction] = Field(default_factory=list)
    """Such as `ita-own` or `own-partner`, where `own` is the entry's language and `partner` is any other.
    By default, both directions of every corpus."""
    optional: bool = False
    """Go on without it, and say so, if no corpus has these directions."""

    def among(self, corpora: Iterable[Languages], own: str) -> list[Languages]:
        """Those directions of these corpora that are asked for."""
        return [
            direction
            for pair in corpora
            for direction in (pair, pair[::-1])
            if not self.directions
            or any(
                all(
                    wanted in (code, OWN if code == own else PARTNER)
                    for wanted, code in zip(pattern.split("-"), direction, strict=True)
                )
                for pattern in self.directions
            )
        ]


class ParallelData(Directed):
    """Pairs from the corpus. With `partner-partner`, it replays directions that a model would forget."""

    type: Literal["parallel"]
    training_set: Name | None = None
    """One of the language's `training_sets`. By default, all its sources."""
    weights: dict[Name, Annotated[float, Field(ge=0, le=100)]] = Field(default_factory=dict)
    """How many times an epoch holds each pair of a source; 1 for those not named. With 0.5, each epoch
    draws half of them anew."""
    limit: int | None = Field(None, ge=1)
    """Take a fixed random sample of this many pairs from each corpus."""


class Denoising(Settings):
    """Monolingual sentences, to be rebuilt from copies that are damaged anew in each epoch."""

    type: Literal["denoising"]
    limit: int | None = Field(None, ge=1)
    """Take a fixed random sample of this many sentences."""
    min_words: int = Field(5, ge=1)
    """Shorter sentences are left out."""
    deleted: float = Field(0.1, ge=0, le=0.5)
    """Share of the words that are deleted."""
    masked: float = Field(0.15, ge=0, le=0.5)
    """Share of the words that become `___`."""


class Selection(Settings):
    """Which synthetic pairs are kept. Each also passes the leakage guard."""

    best: int | None = Field(None, ge=1)
    """Keep this many in each direction, from the best forward score down. By default, all."""
    worst: int | None = Field(None, ge=1)
    """Keep this many from the worst score up, instead."""
    min_words: int = Field(1, ge=1)
    """Fewest words on either side."""
    max_length_ratio: float = Field(2, ge=1)
    """Most words on one side for each word on the other."""
    max_similarity: float = Field(1, gt=0, le=1)
    """Sides that share this much of their lower-cased characters are a copy."""
    check_endings: bool = False
    """Reject text whose word endings are a relative's, by the pack's `own_endings` and `foreign_endings`."""


class BackTranslation(Directed):
    """Monolingual sentences as targets, with an earlier model's translations as their sources."""

    type: Literal["back_translation"]
    by: Name
    """The recipe whose model translates."""
    scored_by: Name | None = None
    """The recipe whose model scores the real sentence given the synthetic one. By default, `by`.
    This forward score is the negative log-probability per token, so lower is better. For phrases alone it is
    the share of letters in which their translation differs.
    """
    limit: int | None = Field(None, ge=1)
    """Translate a fixed random sample of this many sentences in each direction."""
    beam: int = Field(4, ge=1)
    """Beam width."""
    select: Selection = Field(default_factory=Selection)
    """Filters, and how many to keep."""


StageData = Annotated[ParallelData | Denoising | BackTranslation, Field(discriminator="type")]
