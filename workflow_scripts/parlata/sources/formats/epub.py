"""E-books: the chapters that the spine lists, in its order."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.html import decoded, parse_html, part_of
from parlata.sources.formats.limits import checked_package, read_package
from parlata.sources.formats.tree import TreeReader
from parlata.sources.formats.xml import parse_xml
from parlata.sources.paragraphs import Paragraph


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    reader = TreeReader(part_of, notes)
    with checked_package(path, "EPUB"), ZipFile(read_package(path)) as book:
        locked = _encrypted(book)
        for name in _chapters(book, notes):
            if name in locked:
                raise ParlataError(f"{path} is locked with DRM.")
            html = decoded(book.read(name), f"{path}, {name}")
            yield from reader.read(parse_html(html, f"{path}, {name}"))


def _chapters(book: ZipFile, notes: Notes) -> Iterator[str]:
    index = parse_xml(book.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].attrib["full-path"]
    package = parse_xml(book.read(index))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    contents = {link.get("href") for link in package.iterfind(".//{*}reference[@type='toc']")}
    for link in package.iterfind(".//{*}itemref"):
        item = items[link.get("idref")]
        if "nav" in item.get("properties", "").split() or item.get("href") in contents:
            notes.count("parts left out", "navigation")
        elif "html" in item.get("media-type", "html"):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(item.attrib["href"])))


def _encrypted(book: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    references = parse_xml(book.read("META-INF/encryption.xml")).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
