"""Sentences from a text file, whether its paragraphs are wrapped or each on one line."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from parlata.io.files import read_lines
from parlata.sources.bitext import Sentence, placed
from parlata.text.sentences import ends_sentence, split_sentences
from parlata.text.tidy import tidy

_WRAP_WIDTHS = range(40, 135)


def read_sentences(path: Path, language: str, one_sentence_per_line: bool) -> Iterator[Sentence]:
    lines = [tidy(line) for line in read_lines(path)]
    if one_sentence_per_line:
        yield from (Sentence(text, str(n), str(n)) for n, text in enumerate(lines, start=1) if text)
        return
    for first, paragraph in _paragraphs(lines):
        numbers = [str(first + index) for index in range(len(paragraph))]
        yield from placed(
            split_sentences(" ".join(paragraph), language), [f"{x} " for x in paragraph], numbers
        )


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
