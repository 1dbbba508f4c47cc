"""The text on which the encoder is examined."""

from collections.abc import Iterator

from pydantic import Field

from parlata.config.base import File, LanguageCode, Settings


class Diagnostics(Settings):
    """The same sentences in several languages, for `{results}/{lang}/diagnostics/retrieval.tsv`."""

    texts: dict[LanguageCode, File] = Field(min_length=2)
    """A line-parallel text file for each language. Text types are compared with the first other language."""
    types: File | None = None
    """Each line's text type, such as `verse`: a file with one a line, or a TSV table with `types_column`."""
    types_column: str | None = None
    """The heading of the column of `types` that holds them."""

    def files(self) -> Iterator[tuple[str, File]]:
        yield from super().files()
        yield from ((f"texts.{code}", file) for code, file in self.texts.items())
