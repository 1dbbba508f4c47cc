"""What every reader of running text yields."""

from collections.abc import Hashable
from itertools import accumulate
from typing import NamedTuple


class Paragraph(NamedTuple):
    """A paragraph, a heading, a verse, or the subtitles that make up a sentence."""

    lines: list[str]  # Tidy. With spaces between them, they are its text.
    locations: list[str]  # Of each line: the number of the line, paragraph or cue.
    look: Hashable = None  # Its style, class or language, which tends to keep to one language.
    heading: bool = False  # Whether it opens a main section.
    number: str = ""  # Of a verse or a numbered paragraph, as printed.
    row: int = 0  # Paragraphs that stand side by side in a table share this. Others have 0.
    column: int = 0  # From 1, in a table.
    times: tuple[float, float] | None = None
    whole: bool = False  # It is aligned as one, and never split into sentences.
    is_line: bool = False  # One of several that line breaks part within a block, as in a stanza.
    tabs: tuple[int, ...] = ()  # For each tab in its first line, the number of words before it.

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def tabbed(self) -> str:
        """The text, with its tabs in place of their spaces."""
        words = enumerate(self.text.split(" "))
        return "".join(("\t" if at in self.tabs else " ") + word for at, word in words).lstrip()


def tabs_in(raw: str) -> tuple[int, ...]:
    return tuple(accumulate(len(part.split()) for part in raw.split("\t")[:-1]))
