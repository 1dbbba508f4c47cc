"""The sentence encoder."""

from typing import Any

from parlata.config.base import Settings


class EncoderSettings(Settings):
    """The sentence encoder that aligns and mines: a model's name, or a block with these keys."""

    model: str = "sentence-transformers/LaBSE"
    """A sentence-transformers model, by its Hugging Face name or its folder."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given
