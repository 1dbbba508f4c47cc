"""Take line numbers, paragraph numbers and side notes out of a column's lines."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import regex

from parlata.sources.pdf.lines import NUMBER, NUMERAL
from parlata.sources.pdf.page import Column, Line, Word, text_of

_DETACHED = 1.6  # Ems, between the text and what stands beside it.


def clear_margins(column: Column) -> None:
    """Numbers, and notes in other type, at a line's end and either outside the text or far from it."""
    cores = [[word for word in line.words if not _may_be_marginal(word, line)] for line in column.lines]
    lefts = sorted(min(word.left for word in core) for core in cores if core)
    rights = sorted(max(word.right for word in core) for core in cores if core)
    if not lefts:
        return
    spare = len(lefts) // 12
    span = lefts[spare], rights[-1 - spare]
    found = {line: list(_marginal(line, span)) for line in column.lines}
    numbers = [
        int(x[1]) for ends in found.values() for end in ends if (x := _numeral(end)) and x[1].isdecimal()
    ]
    # Lines are numbered in fives or so, or every one of them; verses and paragraphs one by one.
    steps = {after - before for before, after in pairwise(numbers)}
    in_steps = 1 not in steps and (len(numbers) > 2 or all(number % 5 == 0 for number in numbers))
    counts_lines = in_steps or len(numbers) > max(4, 0.8 * len(column.lines))
    column.lines = [
        kept for line, ends in found.items() for kept in _without(line, ends, column, counts_lines)
    ]


def _may_be_marginal(word: Word, line: Line) -> bool:
    return bool(NUMERAL.fullmatch(word.text)) or word.size < 0.9 * line.size


def _numeral(words: list[Word]) -> regex.Match[str] | None:
    return NUMERAL.fullmatch(text_of(words))


def _marginal(line: Line, span: tuple[float, float]) -> Iterator[list[Word]]:
    """The words at its start and at its end that are no part of the text."""
    for words in (line.words, line.words[::-1]):
        gaps = np.array([max(b.left - a.right, a.left - b.right) for a, b in pairwise(words)] + [np.inf])
        outside = [word.right < span[0] - 0.5 or word.left > span[1] + 0.5 for word in words]
        count = next((n for n, is_outside in enumerate(outside) if not is_outside), len(words))
        if not count and len(words) > 1:
            # A justified line may have wide gaps, but then all its gaps are wide.
            far = gaps[:-1] > max(_DETACHED * line.size, 3 * np.median(gaps[:-1]) * (len(words) > 3))
            count = int(far.argmax()) + 1 if far.any() else 0
        end = words[:count]
        in_other_type = all(
            x.size < 0.9 * words[-1].size or x.face.italic > words[-1].face.italic for x in end
        )
        is_aside = in_other_type and count < len(words) and (all(outside[:count]) or words is not line.words)
        yield end if _numeral(end) or is_aside else []


def _without(line: Line, ends: list[list[Word]], column: Column, counts_lines: bool) -> Iterator[Line]:
    kept = [word for word in line.words if not any(word in end for end in ends)]
    if len(kept) == len(line.words):
        yield line
        return
    for end in filter(None, ends if kept else ends[:1]):
        numeral = _numeral(end)
        column.page.left_out.append((NUMBER if numeral else "marginal note", end))
        if numeral and kept and counts_lines:
            kept[0].line_number = numeral[1]
        elif numeral and kept:
            kept[0].number = numeral[1]
    if kept:
        yield Line(kept, line.right_to_left)
