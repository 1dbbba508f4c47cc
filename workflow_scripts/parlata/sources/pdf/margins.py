"""Find where each column's lines had to wrap."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from parlata.sources.pdf.lines import is_right_to_left
from parlata.sources.pdf.page import Column, Line
from parlata.text.words import has_unspaced

HYPHENS = ("-", "\u00ad", "\u2010", "\u2011", "\u2e17")


def next_word_width(line: Line) -> float:
    """The least that a typesetter could have moved from this line to the end of the one before."""
    end = next((index for index, word in enumerate(line.words) if index and word.spaced), None)
    words = line.words[:end]
    if has_unspaced(words[0].text):
        return 3 * line.size
    return max(word.right for word in words) - min(word.left for word in words)


def stops_short(line: Line, following: Line, margin: float) -> bool:
    """Whether the next word would have fitted, so that the author broke the line."""
    return not line.text.endswith(HYPHENS) and line.end + next_word_width(following) + line.size < margin


def find_margins(columns: list[Column]) -> None:
    """A column of prose shows its margin. Others take that of like columns, or else all their room."""
    own = {column: _own_margins(column) for column in columns}
    shown = defaultdict(list)
    for column, margins in own.items():
        if margins:
            for key in _likeness(column):
                shown[key].append(margins)
    usual = {key: (median(x for x, _ in found), median(x for _, x in found)) for key, found in shown.items()}
    for column in columns:
        left, right = _extent(column.lines)
        alike = next((usual[key] for key in _likeness(column) if key in usual), None)
        if margins := own[column]:
            column.margins = margins
        elif alike and right - left < 1.05 * (alike[1] - alike[0]):
            shift = min(0, left - alike[0]) or max(0, right - alike[1])
            column.margins = alike[0] + shift, alike[1] + shift
        else:
            column.margins = column.room


def _likeness(column: Column) -> list[tuple[object, ...]]:
    """From the most to the least alike."""
    left, right = column.room
    centre = (left + right) / 2 / column.page.width
    slot = round(6 * centre)
    return [(slot, column.page.index % 2), (slot,)]


def _extent(lines: list[Line]) -> tuple[float, float]:
    """Without the odd overfull line."""
    spare = len(lines) // 12
    return sorted(line.left for line in lines)[spare], sorted(line.right for line in lines)[-1 - spare]


def _own_margins(column: Column) -> tuple[float, float] | None:
    lines = column.lines
    left, right = _extent(lines)
    end, room = (-left, right - column.room[0]) if is_right_to_left(lines) else (right, column.room[1] - left)
    forced = [not stops_short(before, after, end) for before, after in pairwise(lines)]
    # Lines of verse can be as even as those of prose, but more of them end where the sense does.
    run_on = [before.text[-1].isalpha() and not after.text[0].isupper() for before, after in pairwise(lines)]
    wrapped = (
        right - left > 0.87 * room
        or sum(abs(line.end - end) < 0.5 for line in lines) >= max(3, len(lines) / 4)
        or sum(line.text.endswith(HYPHENS) and line.text[-2:-1].isalpha() for line in lines) > 1
        or (len(forced) > 8 and sum(forced) > 0.75 * len(forced) and sum(run_on) > 0.55 * len(run_on))
    )
    return (left, right) if wrapped else None
