"""Word documents, with their tracked changes accepted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docx import Document
from docx.oxml.ns import qn

from parlata.io.notes import Notes
from parlata.sources.formats.limits import checked_package, read_package
from parlata.sources.formats.tree import Part, Role, TreeReader
from parlata.sources.formats.xml import local_name, parse_xml
from parlata.sources.paragraphs import Paragraph

_PARTS = {
    "tr": Part(Role.ROW),
    "tc": Part(Role.CELL),
    "br": Part(Role.BREAK),
    "cr": Part(Role.BREAK),
    "tab": Part(text="\t"),
    "noBreakHyphen": Part(text="-"),
    "footnoteReference": Part(Role.SKIP, lost_as="notes"),
    "endnoteReference": Part(Role.SKIP, lost_as="notes"),
    **dict.fromkeys(["del", "moveFrom", "Fallback", "pPr", "rPr", "rt"], Part(Role.SKIP)),
}
_MAIN_HEADINGS = ("title", "heading 1", "heading 2")


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    with checked_package(path, "DOCX document"):
        document = Document(read_package(path))
        # A style's id is in the language of the writer's Word, but its name is in English.
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}

    def part_of(element: Any) -> Part:
        name = local_name(element)
        if name == "p":
            style = styles.get(_setting(element, "pPr", "pStyle"), "")
            if style.startswith("toc "):
                return Part(Role.SKIP, lost_as="navigation")
            return Part(Role.HEADING if style in _MAIN_HEADINGS else Role.BLOCK, style)
        return _run(element) if name == "r" else _PARTS.get(name, Part())

    # A plain tree, because python-docx's own elements give `text` another meaning.
    body = parse_xml(document.part.blob)
    # Only `t` holds what is printed. Other elements hold field codes and the positions of pictures.
    for element in body.iter():
        element.text, element.tail = element.text if element.tag == qn("w:t") else None, None
    yield from TreeReader(part_of, notes).read(body)


def _setting(element: Any, group: str, name: str) -> str:
    """Its value; a switch that is on has none, and gives its name."""
    setting = element.find(f"{{*}}{group}/{{*}}{name}")
    value = "" if setting is None else setting.get(qn("w:val"), name)
    return "" if value in ("0", "false") else value


def _run(run: Any) -> Part:
    if _setting(run, "rPr", "vanish"):
        return Part(Role.SKIP, lost_as="hidden text")
    look = " ".join(filter(None, (_setting(run, "rPr", name) for name in ("i", "b", "color", "rStyle"))))
    return Part(Role.RAISED if _setting(run, "rPr", "vertAlign") == "superscript" else Role.INLINE, look)
