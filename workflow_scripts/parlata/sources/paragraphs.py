"""What every reader of running text yields."""

from collections.abc import Hashable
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

    @property
    def text(self) -> str:
        return " ".join(self.lines)
