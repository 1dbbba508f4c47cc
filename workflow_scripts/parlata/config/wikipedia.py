"""The Wikipedia source."""

from typing import Literal

from parlata.config.base import File
from parlata.config.source import Source


class WikipediaSource(Source):
    """Comparable articles; with no `partner`, monolingual text only."""

    type: Literal["wikipedia"]
    date: str | int | None = None
    dump: File | None = None
    langlinks: File | None = None
    partner_dump: File | None = None
    partner_index: File | None = None
