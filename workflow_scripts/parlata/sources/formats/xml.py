"""Parse XML within limits, whole or as a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lxml import etree

from parlata.errors import ParlataError
from parlata.sources.formats.limits import chunks

# Unless `huge_tree` is set, libxml2 refuses 256 levels, a text of 10 MB, and entities that multiply.
XML_OPTIONS = {
    "resolve_entities": "internal",
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


@contextmanager
def _checked(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        # Only the message tells a limit from a mistake.
        is_limit = any(sign in error.msg for sign in ("XML_PARSE_HUGE", "amplification", "limit"))
        cause = "goes past the limits on XML's size and nesting" if is_limit else "is not well-formed XML"
        raise ParlataError(
            f"{path} {cause}: {' '.join(error.msg.partition(', use XML_')[0].split())}."
        ) from error


def parse_xml(content: bytes) -> Any:
    return etree.fromstring(content, etree.XMLParser(**XML_OPTIONS))


def stream_xml(path: Path, tags: tuple[str, ...]) -> Iterator[Any]:
    """Each element with one of these names, once it is whole. Those before it are dropped."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **XML_OPTIONS)
    with _checked(path):
        for chunk in chunks(path):
            parser.feed(chunk)
            element = None
            for _, element in parser.read_events():
                yield element
            while element is not None and (parent := element.getparent()) is not None:
                del parent[: parent.index(element)]
                element = parent
        parser.close()


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2]
