"""Word documents. Only the text of their runs changes, and the language in which Word checks spelling."""

import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from docx.oxml.ns import qn
from lxml import etree

from parlata.documents.passages import Kind, Piece, Translator
from parlata.errors import ParlataError
from parlata.sources.formats.limits import checked_package, read_package
from parlata.sources.formats.xml import local_name, parse_xml

_STORIES = ("document", "header", "footer", "footnotes", "endnotes", "comments", "styles")
_BREAKS = {"br", "cr", "tab", "ptab"}
_UNSEEN = {"rPr", "lastRenderedPageBreak", "softHyphen"}
_PROOFING = {"lang", "noProof"}


def translated(path: Path, translator: Translator) -> bytes:
    with checked_package(path, "DOCX document"), zipfile.ZipFile(read_package(path)) as package:
        members = {name: package.read(name) for name in package.namelist()}
        stories = {name: parse_xml(content) for name, content in members.items() if _is_story(name)}
    if not any(root.tag == qn("w:document") for root in stories.values()):
        raise ParlataError(f"{path} holds no Word document. Save it as 'Word Document (.docx)'.")
    slots: list[Any] = []
    parts = [list(_pieces(one, slots)) for root in stories.values() for one in root.iter(qn("w:p"))]
    for part in translator.pieces(parts):
        for text, kind in part:
            if kind is Kind.MARKUP:
                slot = slots[int(text)]
                slot.set(qn("xml:space"), "preserve")
            elif text:
                slot.text += text
    for name, root in stories.items():
        for setting in root.iterfind(f".//{qn('w:lang')}[@{qn('w:val')}]"):
            setting.set(qn("w:val"), translator.target_tag)
        members[name] = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
    written = BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return written.getvalue()


def _is_story(name: str) -> bool:
    folder, _, file = name.rpartition("/")
    return folder == "word" and file.removesuffix(".xml").rstrip("0123456789") in _STORIES


def _pieces(paragraph: Any, slots: list[Any]) -> Iterator[Piece]:
    """Take the text out. Word cuts runs anywhere, so those that look alike share the slot of the first."""
    last = None
    for run in paragraph.iter(qn("w:r")):
        if next(run.iterancestors(qn("w:p"))) is not paragraph:  # It is in a text box.
            continue
        settings = (setting for setting in run.iterfind("{*}rPr/*") if local_name(setting) not in _PROOFING)
        look = run.getparent(), {local_name(setting): dict(setting.attrib) for setting in settings}
        is_raised = look[1].get("vertAlign", {}).get(qn("w:val"), "baseline") != "baseline"
        for child in run:
            name = local_name(child)
            if name == "t" and not (is_raised and len(child.text or "") < 5):
                if look != last:
                    yield Piece(str(len(slots)), Kind.MARKUP)
                    slots.append(child)
                yield Piece(child.text or "")
                child.text, last = "", look
            elif name not in _UNSEEN:
                last = None
                if name in _BREAKS:
                    yield Piece("", Kind.BREAK)
