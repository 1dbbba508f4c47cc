"""Scripture in USFM: one paragraph for each verse, or for each bridge of verses."""

from collections import defaultdict
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from usfmtc import USX

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.limits import read_whole
from parlata.sources.mending import mended
from parlata.sources.paragraphs import Paragraph

# Titles, headings and introductions are each edition's own, and translate nothing.
_OF_VERSES = {"versepara", "list"}
_LOST = {"note": "notes", "figure": "figures", "sidebar": "notes"}
_UNREAD_STYLES = {"rq", "fm", "va", "vp", "ca"}  # Cross references, and a verse's other numbers.


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    try:
        book = USX.fromUsfm(StringIO(read_whole(path)))
    except (SyntaxError, ValueError, LookupError, AttributeError, RecursionError) as error:
        raise ParlataError(f"{path} is not sound USFM: {error}") from error
    verses: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    code = chapter = verse = ""
    for block in book.getroot():
        if block.tag == "book":
            code = block.get("code", "")
        elif block.tag == "chapter":
            chapter, verse = block.get("number", ""), ""
        else:
            is_read = (
                block.tag != "para" or book.grammar.marker_categories.get(block.get("style")) in _OF_VERSES
            )
            if not is_read:
                notes.count("parts left out", "headings and introductions")
            for number, text in _pieces(block, notes):
                # Some editions set a verse straight under its heading, with no paragraph marker.
                verse, is_read = number or verse, is_read or bool(number)
                if verse and is_read:
                    verses[code, chapter, verse].append(text)
    if not verses:
        raise ParlataError(f"{path} has no verses.")
    if book.errors:
        notes.warnings.append(f"{path} has {len(book.errors)} faults in its markers: {book.errors[0][0]}")
    for (code, chapter, verse), pieces in verses.items():
        if text := mended("".join(pieces), notes):
            number = f"{chapter}:{verse}"
            yield Paragraph([text], [code], heading=verse.partition("-")[0] == "1", number=number, whole=True)


def _pieces(element: Any, notes: Notes) -> Iterator[tuple[str, str]]:
    """The text in order, and the number of each verse where it starts."""
    if element.tag in _LOST:
        notes.count("parts left out", _LOST[element.tag])
    elif element.get("style") not in _UNREAD_STYLES:
        is_apart = element.tag in ("para", "cell", "optbreak")
        yield (
            element.get("number", "") if element.tag == "verse" else "",
            " " * is_apart + (element.text or ""),
        )
        for child in element:
            yield from _pieces(child, notes)
            yield "", child.tail or ""
