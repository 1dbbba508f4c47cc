"""The `dictionary` source."""

from typing import ClassVar, Literal

from parlata.config.filters import Filters
from parlata.config.source import Source
from parlata.config.texts import AlignedText


class DictionarySource(AlignedText, Source):
    """Words or phrases with their translations. They teach the lexicon and the models."""

    # An entry may be spelled like its translation, is too short to identify, and may be glossed at length.
    default_filters: ClassVar[Filters] = Filters(max_words=30)

    type: Literal["dictionary"]

    @property
    def needs_encoder(self) -> bool:
        return False
