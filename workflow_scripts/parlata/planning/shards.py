"""Match a source's files to each other, and share them among jobs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from parlata.config.base import File
from parlata.config.formats import PAGE_IMAGE, USFM, Format, Holds, format_named, is_paperwork
from parlata.config.source import files_in
from parlata.config.translations import DocumentsSource, JournalSource
from parlata.io.files import COMPRESSED, short_digest
from parlata.planning.names import safe_name
from parlata.text.languages import language
from parlata.text.tidy import tidy

_BYTES_PER_SHARD = 1_000_000
_TAGGED = re.compile(r"(.+?)[._ -]([A-Za-z]{2,3})(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}))?")

# For each document's name, the file that holds our language and the one that holds the partner.
Documents = dict[str, tuple[File | None, File | None]]
_Named = dict[str, File]


def document_shards(source: JournalSource | DocumentsSource) -> dict[str, Documents]:
    return _sharded(source.path, getattr(source, "partner_path", None), source.formats, source.partner)


def paged_shards(source: JournalSource | DocumentsSource) -> dict[str, str]:
    """The shards of the documents that have pages, by the names of their proof sheets."""
    paged = (shard for shard in document_shards(source) if shard.startswith("doc."))
    return {shard.removeprefix("doc.").removesuffix(".pdf"): shard for shard in paged}


def may_be_scanned(files: Iterable[File]) -> bool:
    """A scan of many pages is large, and only reading it can tell more."""
    paged = [file for file in files if not _is_text(file)]
    sizes = (_size(x) if x.path and Path(x.path).is_file() else _BYTES_PER_SHARD for x in paged)
    return sum(sizes) >= _BYTES_PER_SHARD


def left_out_files(source: JournalSource | DocumentsSource) -> list[str]:
    """For each file in the source's folders that no job reads, a sentence that says why."""
    folders = [source.path, *([source.partner_path] if isinstance(source, DocumentsSource) else [])]
    return [text for folder in folders for text in _named(folder, source.formats, len(folders) == 2)[1]]


@cache
def _sharded(
    path: File, partner_path: File | None, formats: tuple[Format, ...], partner: str
) -> dict[str, Documents]:
    """A document with pages is a shard. Others are quick, so they share shards by their names' hash."""
    ours = _named(path, formats, by_stem=bool(partner_path))[0]
    theirs = _named(partner_path, formats, by_stem=True)[0] if partner_path else {}
    theirs = _renamed(theirs, ours, partner)
    found = {name: (ours.get(name), theirs.get(name)) for name in sorted(ours | theirs)}
    texts = {name for name, files in found.items() if all(map(_is_text, filter(None, files)))}
    size = sum(_size(ours[name]) for name in texts & ours.keys())
    buckets = 1 << (size // _BYTES_PER_SHARD).bit_length()
    sharded: dict[str, Documents] = defaultdict(dict)
    for name, files in found.items():
        bucket = f"texts.{int(short_digest(name), 16) % buckets}"
        sharded[bucket if name in texts else f"doc.{safe_name(name)}"][name] = files
    return sharded


@cache
def _named(given: File, formats: tuple[Format, ...], by_stem: bool) -> tuple[_Named, list[str]]:
    """The files to read, by their paths inside the folder, and why the others are left out."""
    files = files_in(given)
    if files == [given]:
        return {_name(Path(given.name), by_stem): given}, []
    named: _Named = {}
    left_out = []
    rank: dict[Format | None, int] = {kind: index for index, kind in enumerate(formats)}
    for file in sorted(files, key=lambda file: rank.get(format_named(file.name), 0)):
        name = _name(Path(str(file.path)).relative_to(str(given.path)), by_stem)
        if is_paperwork(file.name):
            left_out.append(f"{file.path} is about the data, to judge by its name.")
        elif format_named(file.name) not in formats:
            left_out.append(f"{file.path} is in a format that this source does not read.")
        elif format_named(file.name) is PAGE_IMAGE and not by_stem:
            # The pictures of a folder are the pages of one book.
            folder = Path(str(file.path)).parent
            own = folder.relative_to(str(given.path))
            named[_name(own if own.name else Path("pages"), by_stem)] = File(path=str(folder))
        elif name in named:
            left_out.append(f"{file.path} has the same name as {named[name].path}, which is read.")
        else:
            named[name] = file
    return named, left_out


def _name(path: Path, by_stem: bool) -> str:
    """Tidy, because Macs write the accents in file names decomposed."""
    if by_stem:
        path = (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).with_suffix("")
    return tidy(path.as_posix())


def _renamed(theirs: _Named, ours: _Named, partner: str) -> _Named:
    """Their files under our names, where the two differ and still plainly mean one document."""
    if len(ours) == len(theirs) == 1:
        return dict(zip(ours, theirs.values(), strict=True))
    our_names = defaultdict(list)
    for name in ours.keys() - theirs.keys():
        tagged = _TAGGED.fullmatch(name)
        for key in {_book(ours[name]), name, tagged and tagged[1]} - {None}:
            our_names[key].append(name)
    renamed = {}
    for name, file in theirs.items():
        tagged = _TAGGED.fullmatch(name)
        is_tagged = tagged and tagged[2].lower() in (partner, language(partner).short_code)
        key = None if name in ours else _book(file) or (tagged[1] if tagged and is_tagged else name)
        matches = our_names.pop(key, [])
        renamed[matches[0] if len(matches) == 1 else name] = file
    return renamed


def _book(file: File) -> str | None:
    """Each Bible project has its own way of naming files, but all open with the book's code."""
    if format_named(file.name) is not USFM or not file.path:
        return None
    with Path(file.path).open("rb") as content:
        found = re.search(rb"\\id +(\w{3})", content.read(200))
    return f"\\id {found[1].decode().upper()}" if found else None


def _is_text(file: File) -> bool:
    """A download with no extension may be a PDF, but it is then the source's only document."""
    kind = PAGE_IMAGE if file.path and Path(file.path).is_dir() else format_named(file.name)
    return not kind or kind.holds is not Holds.PAGES


def _size(file: File) -> int:
    return Path(file.path).stat().st_size if file.path and Path(file.path).exists() else 0
