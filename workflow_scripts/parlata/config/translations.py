"""Sources whose texts translate each other and must be aligned."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from parlata.config.base import File, LanguageCode
from parlata.config.filters import ALIGNED, Filters
from parlata.config.source import Source, files_in


class _Translations(Source):
    default_filters: ClassVar[Filters] = ALIGNED
    suffixes: ClassVar[tuple[str, ...]]

    gold: File | None = None
    """A table of pairs from this source that are known to be right, with a column for each language.
    The target `{results}/{lang}/sources/{source}/tuning/summary.json` tunes the thresholds on it,
    and on returned review sheets."""

    def absences(self) -> Iterator[tuple[str, str]]:
        yield from super().absences()
        for key, file in self.files():
            if not files_in(file, self.suffixes):
                yield key, f"{file.path} holds no {' or '.join(self.suffixes)} file."


class JournalSource(_Translations):
    """PDFs that hold both languages."""

    suffixes = (".pdf",)

    type: Literal["journal"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF, or a folder of them."""


class DocumentsSource(_Translations):
    """Two files, or two folders of files, that translate each other."""

    suffixes = (".pdf", ".txt")

    type: Literal["documents"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF or text file, or a folder of `.pdf` and `.txt` files."""
    partner_path: File
    """The translation. In folders, files are matched by their names without the extension."""
    one_sentence_per_line: bool = False
    """Take each line of a text file as one sentence."""
