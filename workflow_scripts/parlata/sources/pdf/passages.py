"""Cut running text into paragraphs and lines of verse."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median, median_low

import regex

from parlata.io.notes import Notes
from parlata.sources.pdf.blocks import HEADING, TEXT, classify
from parlata.sources.pdf.page import Column, Line, Passage, Style
from parlata.text.sentences import ends_sentence

LIST_LABEL = regex.compile(r"(?:\(?(?:\d{1,3}(?:\.\d+)*|[a-z](?:\.\d+)?|[ivx]{1,4})\)|\[\d{1,3}\]|[•▪◦‣●]) ")
HYPHENS = ("-", "\u00ad", "\u2010", "\u2011")


def find_passages(column: Column, style: Style, notes: Notes) -> Iterator[Passage]:
    blocks = classify(column, style)
    text = [line for kind, block in blocks if kind == TEXT for line in block]
    margin = _right_margin(text, column) if text else 0
    heading_size = 0.0
    for kind, block in blocks:
        notes.count("lines", kind, len(block))
        if kind == HEADING:
            heading_size = max(heading_size, block[0].size)
        elif kind == TEXT:
            inset = min(line.left for line in block) - min(line.left for line in text)
            for passage in _cut(block, column, _own_margin(block) or margin - inset):
                passage.heading_size, heading_size = heading_size, 0
                yield passage


def _right_margin(lines: list[Line], column: Column) -> float:
    """Where lines had to wrap. In a column of verse that is beyond the longest line."""
    longest = max(line.right for line in lines)
    left = min(line.left for line in lines)
    forced = [not _stops_short(before, after, longest) for before, after in pairwise(lines)]
    wrapped = (
        longest - left > 0.87 * (column.room - left)
        or sum(line.text.endswith(HYPHENS) for line in lines) > 1
        or (len(forced) > 8 and sum(forced) > 0.8 * len(forced))
    )
    return longest if wrapped else column.room


def _own_margin(block: list[Line]) -> float | None:
    """A justified block shows its own margin, which may be narrower than the column's."""
    longest = max(line.right for line in block)
    flush = sum(longest - line.right < 0.5 for line in block)
    return longest if flush >= max(2, len(block) / 2) else None


def _stops_short(line: Line, following: Line, margin: float) -> bool:
    """Whether the next word would have fitted, so that the author broke the line."""
    return not line.text.endswith(HYPHENS) and line.right + following.first_word_width + line.size < margin


def _is_verse(block: list[Line], margin: float) -> bool:
    inside = [(before, after) for before, after in pairwise(block) if not ends_sentence(before.text)]
    # Ragged prose is not always filled word by word, so a line must fall well short.
    broken = sum(_stops_short(a, b, margin) and margin - a.right > 0.18 * a.width for a, b in inside)
    capitals = sum(after.text[0].isupper() for _, after in inside)
    return broken > 0.6 * len(inside) or (broken > 0 and capitals == len(inside) > 2)


def _cut(block: list[Line], column: Column, margin: float) -> Iterator[Passage]:
    verse = _is_verse(block, margin)
    left = median(line.left for line in block) if len(block) > 2 else _usual_left(column)
    groups = [[block[0]]]
    for before, line in pairwise(block):
        if _runs_over(before, line, margin) if verse else not _opens_paragraph(before, line, margin):
            groups[-1].append(line)
        else:
            groups.append([line])
    for lines in groups:
        first, last = lines[0], lines[-1]
        yield Passage(
            column,
            lines,
            verse=verse,
            indented=first.has_initial or first.left - left > 0.6 * first.size,
            slack=margin - last.right,
        )


def _usual_left(column: Column) -> float:
    return median_low(sorted(line.left for line in column.lines)[: len(column.lines) // 2 + 1])


def _runs_over(before: Line, line: Line, margin: float) -> bool:
    """A verse too long for its line goes on in the next."""
    turned = (
        line.left > before.left + line.size / 2 or line.text[0].islower()
    ) and line.width < before.width / 2
    return before.text.endswith(HYPHENS) or (turned and not _stops_short(before, line, margin))


def _opens_paragraph(before: Line, line: Line, margin: float) -> bool:
    short = _stops_short(before, line, margin)
    if LIST_LABEL.match(line.text) and (short or before.text[-1] in ".;:"):
        return True
    if line.text[0].islower() or before.text.endswith(HYPHENS):
        return False
    indented = line.left - before.left > 0.6 * line.size
    if ends_sentence(before.text):
        return short or indented
    # With no final stop it takes clearer signs, because ragged lines can be short by chance.
    return short and (indented or margin - before.right > 0.4 * (margin - before.left))
