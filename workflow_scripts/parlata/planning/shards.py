"""Share a source's files among jobs."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.config.translations import DocumentsSource, JournalSource
from parlata.io.files import short_digest
from parlata.planning.names import safe_name
from parlata.text.tidy import tidy

_BYTES_PER_SHARD = 1_000_000

# For each document's name, the files that hold our language and those that hold the partner.
Documents = dict[str, tuple[list[File], list[File]]]


def document_shards(source: JournalSource | DocumentsSource) -> dict[str, Documents]:
    return _sharded(source.path, getattr(source, "partner_path", None), source.suffixes)


@cache
def _sharded(path: File, partner_path: File | None, suffixes: tuple[str, ...]) -> dict[str, Documents]:
    """A document with a PDF is a shard. Text files are quick, so they share shards by their names' hash."""
    found: Documents = defaultdict(lambda: ([], []))
    ours = _named(path, suffixes, keep_suffix=partner_path is None)
    theirs = _named(partner_path, suffixes, keep_suffix=False) if partner_path else []
    if partner_path and len(ours) == len(theirs) == 1:
        theirs = [(ours[0][0], theirs[0][1])]
    for side, named in enumerate((ours, theirs)):
        for name, file in named:
            found[name][side].append(file)
    texts = {name for name, (a, b) in found.items() if partner_path and all(map(_is_text, a + b))}
    size = sum(_size(file) for name in texts for file in found[name][0])
    buckets = 1 << (size // _BYTES_PER_SHARD).bit_length()
    sharded: dict[str, Documents] = defaultdict(dict)
    for name in sorted(found):
        bucket = f"texts.{int(short_digest(name), 16) % buckets}"
        sharded[bucket if name in texts else f"doc.{safe_name(name)}"][name] = found[name]
    return sharded


def _named(given: File, suffixes: tuple[str, ...], keep_suffix: bool) -> list[tuple[str, File]]:
    """Each file with its path inside the folder. Macs write accents in file names decomposed."""
    named = []
    for file in files_in(given, suffixes):
        path = Path(file.name) if file is given else Path(str(file.path)).relative_to(str(given.path))
        named.append((tidy((path if keep_suffix else path.with_suffix("")).as_posix()), file))
    return named


def _is_text(file: File) -> bool:
    return not file.name.lower().endswith(".pdf")


def _size(file: File) -> int:
    return Path(file.path).stat().st_size if file.path and Path(file.path).exists() else 0
