"""The file that says where on its pages each part of a document stands, and what became of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import radians
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from parlata.sources.pdf.flow import Printed
from parlata.sources.pdf.page import Box, Page, Word, box_of


class Area(NamedTuple):
    page: int  # Its place in the file, from 0.
    box: Box
    characters: int
    text: str = ""  # Only of what was left out.


class PlacedSentence(NamedTuple):
    language: str
    text: str
    flaw: str
    areas: list[Area]  # One for each line.


class Layout(NamedTuple):
    path: str
    labels: list[str]  # For each page, its printed number
    turns: list[int]  # and the rotation in which its areas are measured.
    sentences: list[PlacedSentence]  # Each language's in reading order.
    left_out: list[tuple[str, Area]]
    name: str = ""  # Of the document, as pairs give it.


_JSON = TypeAdapter(list[Layout])


def describe_layout(
    path: Path, pages: list[Page], languages: Sequence[str], sides: list[list[Printed]]
) -> Layout:
    sentences = [
        PlacedSentence(language, sentence.text, sentence.flaw, list(_areas(words)))
        for language, side in zip(languages, sides, strict=True)
        for sentence, words in side
    ]
    left_out = [
        (reason, _area(page, words)._replace(text=" ".join(word.text for word in words)))
        for page in pages
        for reason, words in page.left_out
    ]
    return Layout(str(path), [x.label for x in pages], [x.turn for x in pages], sentences, left_out)


def write_layouts(path: Path, layouts: Iterable[Layout]) -> None:
    path.write_bytes(_JSON.dump_json(list(layouts)))


def read_layouts(path: Path) -> list[Layout]:
    return _JSON.validate_json(path.read_bytes())


def _areas(words: list[tuple[Page, Word]]) -> Iterator[Area]:
    for page, on_page in groupby(words, lambda placed: placed[0]):
        line: list[Word] = []
        for _, word in on_page:
            if line and abs(word.baseline - line[-1].baseline) > 0.7 * word.size:
                yield _area(page, line)
                line = []
            line.append(word)
        yield _area(page, line)


def _area(page: Page, words: list[Word]) -> Area:
    """Where the words stand on the page as it is shown, before any straightening."""
    left, top, right, bottom = box_of(words)
    angle = radians(page.skew)
    x, y = -angle * (top + bottom - page.height) / 2, angle * (left + right - page.width) / 2
    box = Box(*(round(edge, 1) for edge in (left + x, top + y, right + x, bottom + y)))
    return Area(page.index, box, sum(len(word.text) for word in words))
