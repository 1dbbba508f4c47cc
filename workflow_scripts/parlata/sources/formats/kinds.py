"""Tell a file's format, and find its reader."""

import codecs
import importlib
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from parlata.config.formats import (
    DOCUMENTS,
    PAGE_IMAGE,
    PDF,
    PLAIN_TEXT,
    Format,
    format_named,
    is_paperwork,
    listed,
)
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.limits import open_bytes

_MARKUP = (b"<?xml", b"<!doctype", b"<html", b"<tmx", b"<xliff", b"{\\rtf", b"\\documentclass")
_TAKERS = ("It can be the 'path' of a 'parallel' source.", "A 'documents' source can align it.")


class NotForThisSource(ParlataError):
    """The file may be sound, but it is of another kind or in other languages. A folder's others go on."""


def check_among_others(path: Path) -> None:
    """A folder holds all sorts of things, so only a known extension makes a file in it count."""
    if is_paperwork(path):
        raise NotForThisSource(f"{path} is about the data, to judge by its name.")
    if not format_named(path):
        raise NotForThisSource(f"{path} is in a format that is not known.")


def leave_out(messages: Iterable[str], notes: Notes) -> None:
    for message in messages:
        notes.count("files", "left_out")
        notes.warnings.append(f"Left out: {message}")


def format_of(path: Path, accepted: tuple[Format, ...]) -> Format:
    """Text goes by any extension, as `tales.scn` does, so a file with an unknown one is looked into."""
    found = PAGE_IMAGE if path.is_dir() else format_named(path)
    if found in (None, PLAIN_TEXT):
        found = _by_content(path, is_named_text=bool(found))
    if found and found in accepted:
        return found
    if found:
        takers = _TAKERS[found in DOCUMENTS]
        raise NotForThisSource(f"{path} is in a format ({found.name}) that is not read here. {takers}")
    raise NotForThisSource(f"{path} is in a format that is not known. These are read: {listed(accepted)}.")


def _by_content(path: Path, is_named_text: bool) -> Format | None:
    with open_bytes(path) as file:
        opening = file.read(4096).removeprefix(codecs.BOM_UTF8)
    if opening.startswith(b"%PDF-"):
        return PDF
    # UTF-16 is full of zeros too, but it is text: its reader says how to save it.
    is_text = is_named_text or opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_binary = b"\0" in opening and not is_text
    return None if is_binary or opening.lstrip().lower().startswith(_MARKUP) else PLAIN_TEXT


def reader(kind: Format) -> ModuleType:
    return importlib.import_module(f"{__package__}.{kind.reader}")
