"""Sources whose texts translate each other and must be aligned."""

from typing import ClassVar, Literal

from parlata.config.base import File, LanguageCode
from parlata.config.filters import ALIGNED, Filters
from parlata.config.source import Source


class JournalSource(Source):
    """PDFs that hold both languages."""

    default_filters: ClassVar[Filters] = ALIGNED

    type: Literal["journal"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF, or a folder of them."""


class DocumentsSource(Source):
    """Two files, or two folders of files, that translate each other."""

    default_filters: ClassVar[Filters] = ALIGNED

    type: Literal["documents"]
    partner: LanguageCode
    """The other language."""
    path: File
    """A PDF or text file, or a folder of them."""
    partner_path: File
    """The translation. In folders, files are matched by their names without the extension."""
    one_sentence_per_line: bool = False
    """Take each line of a text file as one sentence."""
