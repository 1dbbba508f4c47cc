"""The formats that sources come in. A format is added here, with its reader in `sources/formats/`."""

import re
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from parlata.io.files import plain_suffix


class Holds(Enum):
    """What a format holds, and so which function its reader has."""

    PAIRS = "pairs"  # read_pairs(path, request), which yields entries.
    ROWS = "rows"  # read_rows(path), which yields each sheet's name and rows.
    TEXT = "text"  # read_text(path, notes), which yields paragraphs.
    PAGES = "pages"  # Read by sources/pdf/.
    FILES = "files"  # An archive.


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    holds: Holds
    # A module of sources/formats/. It is only named, so that planning a run imports no reader's library.
    reader: str = ""
    unit: str = "line"  # What a location counts.


PLAIN_TEXT = Format("text", (".txt",), Holds.TEXT, "plain")
DELIMITED = Format("TSV or CSV", (".tsv", ".csv", ".tab"), Holds.ROWS, "delimited")
JSON = Format("JSONL", (".jsonl", ".ndjson", ".json"), Holds.ROWS, "jsonl")
PARQUET = Format("Parquet", (".parquet",), Holds.ROWS, "parquet")
HTML = Format("HTML", (".html", ".htm", ".xhtml"), Holds.TEXT, "html", "par.")
PDF = Format("PDF", (".pdf",), Holds.PAGES, unit="p.")
SUBTITLES = Format("subtitles", (".srt", ".vtt", ".ass", ".ssa"), Holds.TEXT, "subtitles", "cue")
USFM = Format("USFM", (".usfm", ".sfm"), Holds.TEXT, "usfm", "book")
# Of two documents with one name, that whose format comes first here is read.
PAGE_IMAGE = Format("page images", (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2"), Holds.PAGES, unit="p.")
FORMATS = (
    DELIMITED,
    Format("XLSX", (".xlsx", ".xlsm"), Holds.ROWS, "xlsx"),
    Format("ODS or XLS", (".ods", ".xls"), Holds.ROWS, "ods"),
    JSON,
    PARQUET,
    Format("TMX", (".tmx",), Holds.PAIRS, "tmx"),
    Format("XLIFF", (".xlf", ".xliff", ".sdlxliff", ".mqxliff"), Holds.PAIRS, "xliff"),
    Format("PO", (".po",), Holds.PAIRS, "po"),
    Format("archive", (".zip", ".tar", ".tgz"), Holds.FILES),
    PDF,
    PAGE_IMAGE,
    PLAIN_TEXT,
    Format("DOCX", (".docx",), Holds.TEXT, "docx", "par."),
    Format("ODT", (".odt",), Holds.TEXT, "odt", "par."),
    Format("EPUB", (".epub",), Holds.TEXT, "epub", "par."),
    HTML,
    Format("Markdown", (".md", ".markdown"), Holds.TEXT, "markdown", "par."),
    SUBTITLES,
    USFM,
)
_BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes}


def format_named(name: str | Path) -> Format | None:
    """The format that a file's extension stands for, under any compression."""
    return _BY_SUFFIX.get(plain_suffix(Path(name)))


def is_paperwork(name: str | Path) -> bool:
    """Whether a file in a folder or an archive is about the data, and no part of it."""
    return Path(name).stem.lower() in ("readme", "license", "licence", "copying", "citation")


def page_images(path: Path) -> list[Path]:
    """The picture, or those in the folder, with page 9 before page 10."""
    files = [x for x in path.iterdir() if not x.name.startswith(".")] if path.is_dir() else [path]
    pictures = (file for file in files if format_named(file) is PAGE_IMAGE)
    return sorted(pictures, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name))


def formats_holding(*contents: Holds) -> tuple[Format, ...]:
    return tuple(kind for kind in FORMATS if kind.holds in contents)


DOCUMENTS = formats_holding(Holds.PAGES, Holds.TEXT)
BILINGUAL = tuple(kind for kind in DOCUMENTS if kind not in (SUBTITLES, USFM))


def listed(formats: tuple[Format, ...]) -> str:
    """Their extensions, for a message."""
    return ", ".join(suffix for kind in formats for suffix in kind.suffixes)
