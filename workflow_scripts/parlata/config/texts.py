"""Sources and test sets that need no aligning."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from parlata.config.base import File, LanguageCode, Name, Settings
from parlata.config.filters import Filters
from parlata.config.source import Input, Source
from parlata.config.wikipedia import MINED

Column = str | int


class Layout(Settings):
    """Where the pairs are in a table. A column is given by its heading or its number, from 1."""

    columns: dict[str, Column | list[Column]] = Field(default_factory=dict)
    """The column of each language, where its heading is not the language's code or name. A list gives
    several references. The keys `score` and `group` name a score column, and a column whose rows
    must stay on one side of a split. In TMX, XLIFF and PO files, and in a Moses archive, it is the
    language's tag."""
    header: bool | None = None
    """Whether the first row holds headings. Needed only where that cannot be told."""
    sheet: str | None = None
    """The worksheet to read. By default, every sheet that has the two columns."""

    def given(self, key: str) -> list[Column]:
        given = self.columns.get(key, [])
        return given if isinstance(given, list) else [given]


class AlignedText(Layout, Input):
    """Keys of `parallel` sources and of test sets."""

    language: LanguageCode | None = None
    """The first language, if it is not the entry's own."""
    partner: LanguageCode
    """The other language."""
    path: list[File] = Field(min_length=1)
    """A table, a TMX, XLIFF, PO, JSONL or Parquet file, a Moses archive, or a folder or list of them.
    With `partner_path`, a text file; a list then gives several references."""
    partner_path: list[File] = Field(default_factory=list)
    """The text file whose lines translate those of `path`; a list gives several references."""
    references: dict[LanguageCode, list[Name]] = Field(default_factory=dict)
    """For a test set: what the scores call each of a language's references, in their order."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        given = super().spelled_out(given)
        for key in ("path", "partner_path") if isinstance(given, dict) else ():
            if key in given and not isinstance(given[key], list):
                given[key] = [given[key]]
        return given

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if self.partner_path and self.model_fields_set & Layout.model_fields.keys():
            raise ValueError("'columns', 'header' and 'sheet' describe a table, which has no 'partner_path'.")
        return self

    def absences(self) -> Iterator[tuple[str, str]]:
        yield from super().absences()
        for key, file in self.files():
            if self.partner_path and file.path and Path(file.path).is_dir():
                yield key, f"{file.path} is a folder, but 'partner_path' goes with text files."

    def languages(self, own: str) -> tuple[str, str]:
        return self.language or own, self.partner

    def monolingual_languages(self, own: str) -> set[str]:
        return set()

    def layout(self) -> Layout:
        return Layout(columns=self.columns, header=self.header, sheet=self.sheet)


class ParallelSource(AlignedText, Source):
    """Pairs that are already aligned."""

    type: Literal["parallel"]
    rescore: bool = False
    """For noisy pairs: score them as Wikipedia's are scored, and clean them with its defaults."""

    @property
    def needs_encoder(self) -> bool:
        return self.rescore

    def cleaning(self) -> Filters:
        return self.filters.over(MINED if self.rescore else self.default_filters)


class MonolingualSource(Source):
    """Text in one language."""

    type: Literal["monolingual"]
    partner: None = None
    path: File
    """A document, a text file, JSONL or Parquet with a `text` key, or a folder of such files."""
    language: LanguageCode | None = None
    """Its language, if it is not the entry's own."""

    def monolingual_languages(self, own: str) -> set[str]:
        return {self.language or own}
