"""The key to a round of blind sheets: all that is needed to read them, whatever becomes of the results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json, written_aside

KIND, FORMAT = "rating", 1
REFERENCE = "(reference)"  # No system can have this name.
SOURCE, TRANSLATION, COMMENT = "source", "translation", "comment"
_ONE_TO_FIVE = {str(points): float(points) for points in range(1, 6)}
# For each criterion, its answers from worst to best with their values.
SCALES: Mapping[str, Mapping[str, float]] = {
    "adequacy": _ONE_TO_FIVE,
    "fluency": _ONE_TO_FIVE,
    "language": {"no": 0, "partly": 0.5, "yes": 1},
}


class Item(BaseModel):
    """One row of a sheet. Systems that wrote the same translation share it."""

    line: int
    source: str
    translation: str
    systems: list[str]
    metrics: dict[str, float] = {}


class Key(BaseModel):
    format: int = FORMAT
    name: str
    test_set: str
    direction: str
    items: dict[str, Item]
    system_metrics: dict[str, dict[str, float]] = {}  # On the whole test set, by metric and system.

    @classmethod
    def read(cls, path: Path) -> Self:
        saved = read_json(path)
        try:
            if saved["format"] > FORMAT:
                raise ParlataError(f"{path} was written by a newer Parlata. Upgrade to read it.")
            return cls.model_validate(saved)
        except (ValueError, KeyError, TypeError) as error:
            raise ParlataError(f"The key {path} is damaged. Restore it from a copy.") from error

    def save(self, path: Path) -> None:
        """The same name means the same texts and systems, so a key only ever gains metrics."""
        if path.exists():
            earlier = self.read(path)
            self.system_metrics = earlier.system_metrics | self.system_metrics
            for name, item in self.items.items():
                item.metrics = earlier.items[name].metrics | item.metrics
        with written_aside(path) as aside:
            write_json(aside, self.model_dump())
