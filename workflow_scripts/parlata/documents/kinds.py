"""Which module translates a file."""

from collections.abc import Callable
from pathlib import Path

from parlata.config.formats import FORMATS, Holds, format_named
from parlata.documents import docx, html, markdown, plain, po, subtitles
from parlata.documents.passages import Translator
from parlata.errors import ParlataError
from parlata.io.files import plain_suffix

Writer = Callable[[Path, Translator], bytes]
_BY_READER = {
    module.__name__.rpartition(".")[2]: module for module in (plain, markdown, html, docx, subtitles, po)
}
WRITERS: dict[str, Writer] = {
    suffix: _BY_READER[kind.reader].translated
    for kind in FORMATS
    if kind.reader in _BY_READER
    for suffix in kind.suffixes
} | {".pot": po.translated}
_NOT_LINES = {".odt", ".epub", ".doc", ".rtf", ".pptx", ".xlsx", ".ods", ".xls", ".tmx", ".xlf", ".xliff"}


def writer_for(path: Path) -> Writer | None:
    """None for lines of text, which go by any extension, as `tales.scn` does."""
    suffix, kind = plain_suffix(path), format_named(path)
    if suffix in _NOT_LINES or (kind and kind.holds in (Holds.PAGES, Holds.FILES)):
        raise unknown_kind(path)
    return None if suffix == ".txt" else WRITERS.get(suffix)


def unknown_kind(path: Path) -> ParlataError:
    return ParlataError(f"{path} is not of a kind that can be translated. These are: {', '.join(WRITERS)}.")
