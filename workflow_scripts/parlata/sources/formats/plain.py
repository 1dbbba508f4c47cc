"""Text files, whether their paragraphs are wrapped or each on one line."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.sources.mending import mended
from parlata.sources.paragraphs import Paragraph, tabs_in
from parlata.sources.pdf.hyphens import Vocabulary
from parlata.sources.pdf.page import Face, Line, Word
from parlata.text.sentences import ends_sentence
from parlata.text.words import split_tokens

_WRAP_WIDTHS = range(40, 135)
_SAMPLE_LINES = 20_000
_WIDE = regex.compile(r"[\p{ea=W}\p{ea=F}]")  # These take two columns.
_RULE = regex.compile(r"([-=*_~#+] ?)\1{3,}\S?")  # Under a heading, or between two parts.


class _Typed(NamedTuple):
    text: str
    raw: str

    @property
    def width(self) -> int:
        return _columns(self.raw.rstrip().expandtabs())


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    lines = _typed_lines(path, notes)
    sample = list(islice(lines, _SAMPLE_LINES))
    width = _wrap_width(sample)
    vocabulary = Vocabulary((_printed(line.text) for line in sample if line.text), "und") if width else None
    held = None
    for number, (before, line) in enumerate(pairwise(chain([_Typed("", "")], sample, lines)), start=1):
        if held and vocabulary and _is_wrapped(before, line, width):
            last, _ = vocabulary.joined([_printed(held.lines[-1]), _printed(line.text)])
            if last.endswith(" "):
                held.lines.append(line.text)
                held.locations.append(str(number))
            else:  # A word was broken, or the script has no spaces.
                held.lines[-1] = last + line.text
        elif line.text:
            yield from filter(None, [held])
            held = Paragraph([line.text], [str(number)], tabs=tabs_in(line.raw))
    yield from filter(None, [held])


def read_unwrapped(path: Path, notes: Notes) -> Iterator[Paragraph]:
    """Each line as one sentence."""
    for number, line in enumerate(read_lines(path), start=1):
        if text := mended(line, notes):
            yield Paragraph([text], [str(number)], whole=True)


def _typed_lines(path: Path, notes: Notes) -> Iterator[_Typed]:
    for raw in read_lines(path):
        text = mended(raw, notes)
        yield _Typed("" if _RULE.fullmatch(text) else text, raw)


def _printed(text: str) -> Line:
    """Lines are joined as those of a PDF are, by the document's own words."""
    return Line([Word(text, 0, 0, 0, 1, Face())])


def _columns(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def _wrap_width(lines: list[_Typed]) -> int:
    """The width to which the file was wrapped, if that explains most lines that end in mid-sentence."""
    widths = sorted(line.width for line in lines if line.text)
    width = widths[(len(widths) - 1) * 95 // 100] if widths else 0  # Never that of one overlong line.
    broken = [(a, b) for a, b in pairwise(lines) if a.text and b.text and not ends_sentence(a.text)]
    explained = sum(_is_wrapped(before, line, width) for before, line in broken)
    return width if width in _WRAP_WIDTHS and 2 * explained > len(broken) else 0


def _is_wrapped(before: _Typed, line: _Typed, width: int) -> bool:
    """Whether the line's first word would hardly have fitted into the line before."""
    if not (before.text and line.text):
        return False
    return before.width + 1 + _columns(split_tokens(line.text.partition(" ")[0])[0]) > 0.9 * width
