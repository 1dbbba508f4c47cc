"""Text files, whether their paragraphs are wrapped or each on one line."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.sources.mending import mended
from parlata.sources.paragraphs import Paragraph
from parlata.text.sentences import ends_sentence

_WRAP_WIDTHS = range(40, 135)
_SAMPLE_LINES = 20_000


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    lines = (mended(line, notes) for line in read_lines(path))
    sample = list(islice(lines, _SAMPLE_LINES))
    width, held = _wrap_width(sample), None
    for number, (before, line) in enumerate(pairwise(chain([""], sample, lines)), start=1):
        if held and width and _is_wrapped(before, line, width):
            held.lines.append(line)
            held.locations.append(str(number))
        elif line:
            yield from filter(None, [held])
            held = Paragraph([line], [str(number)])
    yield from filter(None, [held])


def read_unwrapped(path: Path, notes: Notes) -> Iterator[Paragraph]:
    """Each line as one sentence."""
    for number, line in enumerate(read_lines(path), start=1):
        if text := mended(line, notes):
            yield Paragraph([text], [str(number)], whole=True)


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
