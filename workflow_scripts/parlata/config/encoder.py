"""The sentence encoder."""

from typing import Any

from pydantic import Field

from parlata.config.base import Settings

LASER = "laser"


class Thresholds(Settings):
    """Where the aligner of `journal` and `documents` sources draws its lines with this encoder."""

    similarity: float | None = Field(None, gt=-1, lt=1)
    """The cosine above which the encoder speaks for a doubtful link, and below which against it. By
    default it is halfway between the cosines of the source's own likely pairs and of unrelated ones."""
    confidence: float = Field(0.4, ge=0, lt=1)
    """The lowest probability at which a link is kept. Raise it for fewer and surer pairs."""


class EncoderSettings(Settings):
    """The sentence encoder that aligns and mines: a model's name, or a block with these keys."""

    model: str = "sentence-transformers/LaBSE"
    """A sentence-transformers model, by its Hugging Face name or its folder; or `laser`."""
    laser_python: str = "python"
    """The Python of an environment made from `envs/laser.yaml`. Not needed with `--sdm conda`."""
    thresholds: Thresholds = Field(default_factory=Thresholds)
    """The aligner's thresholds."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given
