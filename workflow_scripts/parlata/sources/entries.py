"""What every reader of ready pairs is asked for, and what it yields."""

from dataclasses import dataclass
from typing import NamedTuple

from parlata.config.texts import Layout
from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.sources.mending import mended, without_tags


@dataclass(frozen=True)
class Request:
    languages: Languages
    layout: Layout
    notes: Notes
    is_test_set: bool = False

    def clean(self, cell: str) -> str:
        """A cell's or a line's text. A test set keeps its tags, since a translation is to keep them too."""
        text = mended(cell, self.notes)
        return text if self.is_test_set else without_tags(text, self.notes)


class Entry(NamedTuple):
    """A row, line or unit. Each language has a list of tidy versions, of which any may be empty."""

    versions: list[list[str]]
    location: str
    group: str = ""
    score: float | None = None
    flaw: str = ""  # Why its pair is to be rejected: "reason: detail".
