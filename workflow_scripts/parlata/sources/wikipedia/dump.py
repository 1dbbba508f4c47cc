"""Stream the pages of an XML dump.

Dumps escape every `<` in their text, so pages are cut out as bytes and only wanted ones are parsed.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lxml import etree

from parlata.errors import ParlataError
from parlata.sources.wikipedia.compressed import open_bytes

# MediaWiki refuses pages over 2 MB, so a larger one is a page with its history, or no dump at all.
MAX_PAGE_BYTES = 64 << 20
_PAGE_START, _PAGE_END = b"<page>", b"</page>"
_CHUNK_BYTES = 1 << 20
_TITLE = re.compile(rb"<title>([^<]*)</title>")
_PARSER = etree.XMLParser(huge_tree=True, resolve_entities=False)


class Header(NamedTuple):
    wiki: str
    namespaces: dict[int, str]  # Their local names.


class Page(NamedTuple):
    id: str
    revision: str
    title: str
    namespace: str
    redirect: str | None  # The title that it leads to.
    model: str
    text: str


class RawPage(NamedTuple):
    path: Path
    xml: bytes

    @property
    def title(self) -> str:
        found = _TITLE.search(self.xml)
        return normal_title(html.unescape(found[1].decode(errors="replace"))) if found else ""

    def parse(self) -> Page:
        try:
            page = etree.fromstring(self.xml, _PARSER)
        except etree.XMLSyntaxError as error:
            raise ParlataError(f"{self.path}: the page '{self.title}' is damaged ({error}).") from error
        redirect = page.find("redirect")
        return Page(
            id=page.findtext("id", ""),
            revision=page.findtext("revision[last()]/id", ""),
            title=page.findtext("title", ""),
            namespace=page.findtext("ns", "0"),
            redirect=None if redirect is None else redirect.get("title", ""),
            model=page.findtext("revision[last()]/model", "wikitext"),
            text=page.findtext("revision[last()]/text", ""),
        )


def normal_title(title: str) -> str:
    """The form in which a link's target equals the page's title."""
    words = " ".join(unicodedata.normalize("NFC", title).partition("#")[0].replace("_", " ").split())
    return words[:1].upper() + words[1:]


def read_header(path: Path) -> Header:
    with open_bytes(path) as file:
        header = file.read(1 << 16).partition(_PAGE_START)[0].decode(errors="replace")
    if "<mediawiki" not in header:
        raise ParlataError(f"{path} is not a MediaWiki XML dump.")
    names = re.findall(r"""<namespace [^>]*key=["'](-?\d+)[^>]*>([^<]+)</""", header)
    wiki = re.search(r"<dbname>([^<]*)", header)
    return Header(wiki[1] if wiki else "", {int(key): html.unescape(name) for key, name in names})


def read_pages(path: Path) -> Iterator[RawPage]:
    """Every page. A dump that lacks its closing tag is an error."""
    with open_bytes(path) as file:
        for piece in split_pages(file, path):
            if isinstance(piece, RawPage):
                yield piece
            elif not ends_dump(piece):
                raise ParlataError(f"{path} is truncated: it stops before the dump's end. Download it again.")


def split_pages(file: BinaryIO, path: Path) -> Iterator[RawPage | bytes]:
    """Each page; and last, whatever follows them."""
    rest = b""
    while chunk := file.read(_CHUNK_BYTES):
        *pages, rest = (rest + chunk).split(_PAGE_END)
        for page in pages:
            if page.count(_PAGE_START) != 1:
                raise ParlataError(f"{path} is damaged: a page is cut short. Download it again.")
            yield RawPage(path, page[page.index(_PAGE_START) :] + _PAGE_END)
        if len(rest) > MAX_PAGE_BYTES:
            raise ParlataError(
                f"{path} has a page of over {MAX_PAGE_BYTES >> 20} MB. Use a pages-articles dump, "
                "which has no history."
            )
    yield rest


def ends_dump(rest: bytes) -> bool:
    return _PAGE_START not in rest and rest.rstrip().endswith(b"</mediawiki>")
