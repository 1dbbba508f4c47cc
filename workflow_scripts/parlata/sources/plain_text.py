"""Sentences from a text file, whether its paragraphs are wrapped or each on one line."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from parlata.files import read_lines
from parlata.sources.bitext import Sentence
from parlata.text.sentences import ends_sentence, split_sentences
from parlata.text.tidy import tidy

_WRAP_WIDTHS = range(55, 135)


def read_sentences(path: Path, language: str, one_sentence_per_line: bool) -> Iterator[Sentence]:
    # Some programs still end lines with a bare carriage return.
    lines = [tidy(part) for line in read_lines(path) for part in line.split("\r")]
    if one_sentence_per_line:
        yield from (Sentence(text, str(n), str(n)) for n, text in enumerate(lines, start=1) if text)
        return
    for first, paragraph in _paragraphs(lines):
        starts = [0, *accumulate(len(line) + 1 for line in paragraph)]
        position = 0
        for text in split_sentences(" ".join(paragraph), language):
            span = (str(first + bisect_right(starts, at) - 1) for at in (position, position + len(text) - 1))
            yield Sentence(text, next(span), next(span), position == 0)
            position += len(text) + 1


def _paragraphs(lines: list[str]) -> list[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    width = _wrap_width(lines)
    paragraphs: list[tuple[int, list[str]]] = []
    for number, (before, line) in enumerate(pairwise(["", *lines]), start=1):
        if width and _is_wrapped(before, line, width):
            paragraphs[-1][1].append(line)
        elif line:
            paragraphs.append((number, [line]))
    return paragraphs


def _wrap_width(lines: list[str]) -> int | None:
    """The width to which the file was wrapped, if that explains most lines that end in mid-sentence."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 95 // 100] if lengths else 0
    broken = [
        (before, line) for before, line in pairwise(lines) if before and line and not ends_sentence(before)
    ]
    explained = sum(_is_wrapped(before, line, width) for before, line in broken)
    return width if width in _WRAP_WIDTHS and 2 * explained > len(broken) else None


def _is_wrapped(before: str, line: str, width: int) -> bool:
    return bool(before and line) and len(before) + 1 + len(line.partition(" ")[0]) > 0.9 * width
