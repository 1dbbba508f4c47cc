"""OpenDocument text, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from parlata.io.notes import Notes
from parlata.sources.formats.limits import checked_package, read_package
from parlata.sources.formats.tree import Part, Role, TreeReader
from parlata.sources.formats.xml import local_name, parse_xml
from parlata.sources.paragraphs import Paragraph

_PARTS = {
    "table-row": Part(Role.ROW),
    "table-cell": Part(Role.CELL),
    "covered-table-cell": Part(Role.CELL),
    "line-break": Part(Role.BREAK),
    "s": Part(text=" "),
    "tab": Part(text="\t"),
    "note": Part(Role.SKIP, lost_as="notes"),
    "table-of-content": Part(Role.SKIP, lost_as="navigation"),
    **dict.fromkeys(["annotation", "tracked-changes", "ruby-text", "number"], Part(Role.SKIP)),
    **dict.fromkeys(["title", "desc", "binary-data"], Part(Role.SKIP)),
}


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    with checked_package(path, "ODT document"), ZipFile(read_package(path)) as package:
        content = parse_xml(package.read("content.xml"))
        body = content.findall("{*}body")[0]
    # Direct formatting makes a style for nearly every paragraph, so these are known by what they look like.
    automatic = {
        _attributes(style).get("name"): _attributes(style, *style.iterfind("{*}text-properties"))
        for style in content.iterfind("{*}automatic-styles/{*}style")
    }

    def part_of(element: Any) -> Part:
        name, own = local_name(element), _attributes(element)
        if name not in ("p", "h", "span"):
            return _PARTS.get(name, Part())
        style = automatic.get(own.get("style-name"), {"parent-style-name": own.get("style-name", "")})
        keys = ("parent-style-name", "font-style", "font-weight", "color")
        look = " ".join(style[key] for key in keys if style.get(key, "normal") != "normal")
        if name == "span":
            is_raised = re.match(r"super|[1-9]", style.get("text-position", ""))
            return Part(Role.RAISED if is_raised else Role.INLINE, look)
        return Part(Role.HEADING if own.get("outline-level") in ("1", "2") else Role.BLOCK, look)

    yield from TreeReader(part_of, notes).read(body)


def _attributes(*elements: Any) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for element in elements for key, value in element.items()}
