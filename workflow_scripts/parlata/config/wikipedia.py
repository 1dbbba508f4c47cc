"""The Wikipedia source, and where its dumps come from."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from parlata.config.base import File, Settings
from parlata.config.filters import CURATED, Filters
from parlata.config.source import Source

LATEST = "latest"
# For pairs that a program found in texts that need not translate each other.
MINED = CURATED.model_copy(
    update={
        "min_score": 0.35,
        "min_words": 3,
        "max_length_ratio": 1.8,
        "max_copy": 0.9,
        "max_number_conflict": 0.5,
        "max_name_conflict": 0.5,
        "max_per_template": 3,
    }
)
# The limits with which the Piedmontese corpus of Panchenko (2026) was mined.
PUBLISHED = Filters(min_score=0.85, min_words=5, max_words=100)

Method = Literal["margin", "cosine"]
Content = Literal["articles", "langlinks"]


def _is_date(digits: str) -> bool:
    try:
        return bool(re.fullmatch(r"20\d{6}", digits) and datetime.date.fromisoformat(digits))
    except ValueError:
        return False


class Wikimedia(Settings):
    """Where dumps are downloaded from."""

    mirror: str = Field("https://dumps.wikimedia.org", pattern=r"^https?://")
    """The address under which each wiki has its folder. Any server with Wikimedia's layout serves:
    `WIKI/DATE/dumpstatus.json`, a listing at `WIKI/`, and exports under `other/mediawiki_content_current/`.
    """
    contact: str = Field("", pattern=r"^[ -~]*$")
    """Your e-mail address or web page. Wikimedia asks for one in the User-Agent of each request."""


class WikipediaSource(Source):
    """Comparable articles; with no `partner`, monolingual text only."""

    default_filters: ClassVar[Filters] = MINED

    type: Literal["wikipedia"]
    date: str | None = None
    """The dump to download, as `YYYYMMDD` or `latest`, for each file that is not named. A classic dump is
    taken if it is complete, and otherwise the Content File Export, which is larger and slower to read."""
    wiki: str | None = Field(None, pattern=r"^[a-z][a-z_-]*$")
    """The wiki's code, as in its address, if it is not the language's two- or three-letter code."""
    partner_wiki: str | None = Field(None, pattern=r"^[a-z][a-z_-]*$")
    """The same for the partner."""
    dump: list[File] = Field(default_factory=list)
    """The wiki's articles as XML, compressed or not: a file, a list of parts, or their folder."""
    langlinks: File | None = None
    """The wiki's `langlinks` table as SQL, compressed or not."""
    partner_dump: list[File] = Field(default_factory=list)
    """The partner wiki's articles, like `dump`."""
    partner_index: list[File] = Field(default_factory=list)
    """The index of each part of a multistream `partner_dump`. Without it, the whole dump is read."""
    skip_categories: list[str] = Field(default_factory=list)
    """Skip the articles in these categories, on either wiki, besides those that the packs list."""
    method: Method = "margin"
    """`cosine` is the published method: each sentence takes its nearest, and is kept from 0.85."""
    max_mono_per_template: int | None = Field(3, ge=1)
    """Most monolingual sentences kept that differ only in their names and numbers; `null` keeps all."""
    shards: int | None = Field(None, ge=1, le=1000)
    """Mining jobs. Each calibrates on its own articles. By default 1 for a dump under 5 MB, else 4."""

    @field_validator("dump", "partner_dump", "partner_index", mode="before")
    @classmethod
    def _as_list(cls, given: Any) -> Any:
        return given if isinstance(given, list) else [] if given is None else [given]

    @field_validator("date", mode="before")
    @classmethod
    def _as_digits(cls, given: Any) -> str | None:
        """YAML may have made a number or a date of it."""
        date = str(given).replace("-", "")
        if given is not None and date != LATEST and not _is_date(date):
            raise ValueError(f"'{given}' is no dump's date. Write YYYYMMDD, such as 20260101, or '{LATEST}'.")
        return None if given is None else date

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        needed = ["dump", "langlinks", "partner_dump"] if self.partner else ["dump"]
        if not self.date and (missing := [key for key in needed if not getattr(self, key)]):
            raise ValueError(f"'{missing[0]}' is missing. Name the file, or give a 'date' to download it.")
        if not self.partner and (self.langlinks or self.partner_dump):
            raise ValueError("'partner' is missing: 'langlinks' and 'partner_dump' need it.")
        if self.partner_index and not self.partner_dump:
            raise ValueError("'partner_index' needs the 'partner_dump' that it describes.")
        return self

    def absences(self) -> Iterator[tuple[str, str]]:
        yield from super().absences()
        if self.langlinks and self.langlinks.path and Path(self.langlinks.path).is_dir():
            yield "langlinks", f"{self.langlinks.path} is a folder, not a file."

    def cleaning(self) -> Filters:
        if self.method == "cosine":
            return self.filters.over(PUBLISHED)
        return super().cleaning()
