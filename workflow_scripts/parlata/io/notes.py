"""What a job kept and lost, so that nothing is dropped silently."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from parlata.io.files import read_json, write_json


@dataclass
class Notes:
    """`counts` holds things by outcome; `warnings` are repeated in the run's closing lines."""

    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    warnings: list[str] = field(default_factory=list)

    def count(self, things: str, outcome: str, number: int = 1) -> None:
        """For example `count("pages", "redirect")` or `count("pairs", "kept", 12)`."""
        self.counts[things][outcome] += number

    def write(self, path: Path) -> None:
        counts = {things: dict(outcomes.most_common()) for things, outcomes in self.counts.items()}
        write_json(path, {"counts": counts, "warnings": self.warnings})

    @classmethod
    def read(cls, paths: Iterable[Path]) -> Self:
        """The sum of the notes in these files."""
        notes = cls()
        for saved in map(read_json, paths):
            notes.warnings += saved["warnings"]
            for things, outcomes in saved["counts"].items():
                notes.counts[things].update(outcomes)
        return notes
