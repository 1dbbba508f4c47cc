"""Web pages, and the HTML inside e-books and Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.bitext import UNKNOWN
from parlata.sources.formats.limits import read_bytes
from parlata.sources.formats.tree import Part, Role, TreeReader
from parlata.sources.formats.xml import local_name
from parlata.sources.paragraphs import Paragraph

_BLOCKS = (
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "form h3 h4 h5 h6 header hr legend li main ol p pre section summary table ul"
)
_UNSEEN = "head title script style template noscript svg iframe object audio video rt rp del"
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(_UNSEEN.split(), Role.SKIP),
    **{"h1": Role.HEADING, "h2": Role.HEADING, "tr": Role.ROW, "td": Role.CELL, "th": Role.CELL},
    **{"br": Role.BREAK, "sup": Role.RAISED},
}
_LOOKS = {
    "i": "italic",
    "em": "italic",
    "b": "bold",
    "strong": "bold",
    "blockquote": "quoted",
    "dd": "quoted",
}
# By an element's name, class, role or EPUB type.
_LOST = {
    **dict.fromkeys(["nav", "footer", "navigation", "contentinfo", "toc"], "navigation"),
    **dict.fromkeys(["button", "select", "textarea"], "navigation"),
    **dict.fromkeys(["footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes"], "notes"),
    **dict.fromkeys(["noteref", "footnoteref", "footnote-ref", "pagebreak", "pagenum"], "raised numbers"),
}
_NUMBERING = re.compile(r"verse|\b(v|par|para|paragraph)[-_]?num", re.IGNORECASE)
# XHTML closes `<title/>` at once, but an HTML parser, which forgives what e-books get wrong, would not.
_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:]*)((?:\s[^<>]*)?)/>")
_HIDDEN = re.compile(r"display\s*:\s*none")


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    yield from TreeReader(part_of, notes).read(parse_html(decoded(read_bytes(path), path), path))


def decoded(content: bytes, where: object) -> str:
    encoding, text = html_to_unicode(None, content)
    if UNKNOWN in text and UNKNOWN.encode() not in content:
        raise ParlataError(f"{where} is not {encoding} text, and names no other encoding. Save it as UTF-8.")
    return text


def parse_html(text: str, where: object) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", text).replace("\t", " ")  # A browser shows no tab.
    root = etree.fromstring(text.encode() or b" ", parser)
    # The parser recovers from anything, and past its limits it does so by dropping the rest of the page.
    if any(error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_INTERNAL_ERROR") for error in parser.error_log):
        raise ParlataError(f"{where} nests more than 2,048 elements deep, which is the limit.")
    if root is None:
        return etree.Element("html")
    for block in root.iter("pre"):
        _keep_lines(block)
    return root


def _keep_lines(block: Any) -> None:
    """In preformatted text a line feed is a line break."""
    if not len(block):
        block.text, *lines = (block.text or "").split("\n")
        for line in lines:
            etree.SubElement(block, "br").tail = line


def _may_mark_a_note(element: Any) -> bool:
    """A note's mark clings to a word or has brackets, while the link in "see section 3" does neither."""
    if "#" not in element.get("href", ""):
        return False
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return not (before or "")[-1:].isspace() or (element.text or "").startswith("[")


def part_of(element: Any) -> Part:
    name, classes = local_name(element), element.get("class", "")
    labels = " ".join([name, classes, element.get("role", ""), element.get("epub:type", "")])
    if name not in ("html", "body"):  # Their classes describe the page, as "toc" does one that has contents.
        for label in labels.lower().replace("doc-", "").split():
            if label in _LOST:
                return Part(Role.SKIP, lost_as=_LOST[label])
        if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
            return Part(Role.SKIP, lost_as="hidden text")
    if name == "pre" and element.find("code") is not None:
        return Part(Role.SKIP, lost_as="code")
    role = _ROLES.get(name, Role.INLINE)
    if role is Role.INLINE and (_NUMBERING.search(classes) or _may_mark_a_note(element)):
        role = Role.RAISED
    language = element.get("lang") or element.get("xml:lang")
    return Part(role, " ".join(filter(None, (language, classes, _LOOKS.get(name)))))
