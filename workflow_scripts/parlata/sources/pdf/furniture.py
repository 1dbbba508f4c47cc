"""Remove what surrounds the text: running heads, page numbers, printer's marks and line numbers."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import regex

from parlata.io.notes import Notes
from parlata.sources.pdf.page import Line, Page

_FOLIO = regex.compile(r"[-–—\[(|· ]*(\d{1,4}|(?=[ivxl])l?x{0,3}(?:i[xv]|v?i{0,3}))[-–—\])|· ]*")
_EDGE_NUMBER = regex.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_LINE_NUMBER = regex.compile(r"\d{1,4}")
_MARGIN = 0.16  # The share of a page's height, at each end, where furniture can be.
_NEARBY = 4  # Pages.


def remove_furniture(pages: list[Page], body_size: float, notes: Notes) -> None:
    """Also labels each page with its printed number."""
    outer = {page: [line for line in page.lines if _in_margin(line, page, body_size)] for page in pages}
    running = _running_lines(outer)
    removed = []
    for page in pages:
        inner = [line.baseline for line in page.lines if line not in running and not _is_folio(line)]
        top, bottom = min(inner, default=page.height), max(inner, default=0)
        # Furniture lies outside all other text; a repeated line among the text is a refrain.
        furniture = [
            line
            for line in page.lines
            if (line in running or _is_folio(line)) and not top - 1 < line.baseline < bottom + 1
        ]
        page.lines = [line for line in page.lines if line not in furniture]
        notes.count("lines", "running head or page number", len(furniture))
        removed.append(furniture)
    _label(pages, removed)


def _in_margin(line: Line, page: Page, body_size: float) -> bool:
    return line.size < 1.25 * body_size and not _MARGIN < line.baseline / page.height < 1 - _MARGIN


def _is_folio(line: Line) -> bool:
    return bool(_FOLIO.fullmatch(line.text))


def _running_lines(outer: dict[Page, list[Line]]) -> set[Line]:
    """Lines at a height where most text recurs from page to page, or that recur and stand apart."""
    found = [(line, page) for page, lines in outer.items() for line in lines]
    found.sort(key=lambda item: item[0].baseline)
    places = defaultdict(set)
    for line, page in found:
        places[_wording(line)].add(page)
    recurs = [len(places[_wording(line)]) > 1 for line, _ in found]
    heights = [line.baseline for line, _ in found]
    running = set()
    shares: dict[tuple[int, int], float] = {}
    for (line, page), recurring in zip(found, recurs, strict=True):
        level = bisect_left(heights, line.baseline - 1.5), bisect_right(heights, line.baseline + 1.5)
        if level not in shares:
            shares[level] = sum(recurs[slice(*level)]) / (level[1] - level[0])
        alone = all(not 1 < abs(other.baseline - line.baseline) < 1.7 * line.size for other in page.lines)
        if shares[level] > (0.6 if alone else 0.8) or (recurring and alone and level[1] - level[0] > 2):
            running.add(line)
    return running


def _wording(line: Line) -> tuple[str, int]:
    return regex.sub(r"[\d\s]+", "", line.text), round(line.baseline / 12)


def remove_line_numbers(page: Page, notes: Notes) -> None:
    for number in list(_line_numbers(page)):
        page.lines.remove(number)
        notes.count("lines", "line number")


def _line_numbers(page: Page) -> Iterator[Line]:
    """Bare numbers beside the text that count its lines: in fives, or one for each line."""
    bare = [line for line in page.lines if _LINE_NUMBER.fullmatch(line.text)]
    text = [line for line in page.lines if len(line.text) > 8]
    for number in bare:
        # A word that justification left on its own has text close by on both sides, or above and below.
        near = [line for line in text if abs(line.baseline - number.baseline) < 2.5 * line.size]
        if any(line.left < number.right and number.left < line.right for line in near):
            continue
        stack = sorted(int(other.text) for other in bare if abs(other.right - number.right) < 2 * number.size)
        steps = {after - before for before, after in pairwise(stack)}
        if int(number.text) % 5 == 0 or (len(stack) > 2 and len(steps) == 1):
            yield number


def _label(pages: list[Page], furniture: list[list[Line]]) -> None:
    """A printed number is believed when nearby pages' numbers agree with it."""
    offsets = [
        {int(number) - index for line in lines for number in _printed_numbers(line)}
        for index, lines in enumerate(furniture)
    ]
    for index, page in enumerate(pages):
        nearby = Counter(o for own in offsets[max(0, index - _NEARBY) : index + _NEARBY + 1] for o in own)
        agreed = [offset for offset, count in nearby.most_common() if count >= min(2, len(pages))]
        roman = [folio[1] for line in furniture[index] if (folio := _FOLIO.fullmatch(line.text))]
        if own := [offset for offset in agreed if offset in offsets[index]]:
            page.label = str(index + own[0])
        elif roman:
            page.label = roman[0]
        elif agreed and index + agreed[0] > 0:
            page.label = str(index + agreed[0])


def _printed_numbers(line: Line) -> list[str]:
    return _EDGE_NUMBER.findall(line.text.strip("-–—[]()|· "))
