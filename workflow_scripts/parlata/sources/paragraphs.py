"""What every reader of running text yields."""

from collections.abc import Hashable
from typing import NamedTuple


class Paragraph(NamedTuple):
    """A paragraph, a heading, a verse, or the subtitles that make up a sentence."""

    lines: list[str]  # Tidy. With spaces between them, they are its text.
    locations: list[str]  # Of each line: the number of the line, paragraph or cue.
    look: Hashable = None  # What tends to keep to one language: its column in a table, or its style.
    heading: bool = False  # Whether it opens a main section.
    number: str = ""  # Of a verse or a numbered paragraph, as printed.
    row: int = 0  # Paragraphs that stand side by side in a table share this. Others have 0.
    times: tuple[float, float] | None = None
    whole: bool = False  # It is aligned as one, and never split into sentences.

    @property
    def text(self) -> str:
        return " ".join(self.lines)
