"""Sources whose texts translate each other and must be aligned."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from parlata.config.base import File, LanguageCode
from parlata.config.filters import ALIGNED, Filters
from parlata.config.formats import BILINGUAL, DOCUMENTS, Format, format_named, listed
from parlata.config.source import Source, files_in


class _Translations(Source):
    default_filters: ClassVar[Filters] = ALIGNED
    formats: ClassVar[tuple[Format, ...]]

    gold: File | None = None
    """A table of pairs from this source that are known to be right, with a column for each language.
    The target `{results}/{lang}/sources/{source}/tuning/summary.json` tunes the thresholds on it,
    and on returned review sheets."""

    def absences(self) -> Iterator[tuple[str, str]]:
        yield from super().absences()
        for key, file in self.files():
            found = files_in(file)
            is_folder = found and found != [file]
            if is_folder and key != "gold" and not any(format_named(x.name) in self.formats for x in found):
                yield key, f"{file.path} holds no file with any of the extensions {listed(self.formats)}."


class JournalSource(_Translations):
    """Documents that hold both languages."""

    formats = BILINGUAL

    type: Literal["journal"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF, DOCX, ODT, EPUB, HTML, Markdown or text file, or a folder of them."""
    first_language: LanguageCode | None = None
    """The language that each file opens with. Needed only where neither language can be recognised."""
    keep_glossaries: bool = False
    """Keep the pairs of a PDF's glossary, which each language sorts by its own headwords. Such pairs are
    less sure than those of running text, so by default they go to `rejected.tsv`."""


class DocumentsSource(_Translations):
    """Two files, or two folders of files, that translate each other."""

    formats = DOCUMENTS

    type: Literal["documents"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF, DOCX, ODT, EPUB, HTML, Markdown, text, subtitle or USFM file, or a folder of them."""
    partner_path: File
    """The translation. In folders, files are matched by their names without the extension."""
    one_sentence_per_line: bool = False
    """Take each line of a text file as one sentence."""
