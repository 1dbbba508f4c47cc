"""Progress that outlives a killed job."""

import logging
import pickle
import signal
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

import torch

from parlata.io.files import remove, written_aside

log = logging.getLogger(__name__)


class Checkpoints:
    """`key` covers all that led here, so that other data, settings or code never resume from these."""

    def __init__(self, folder: Path, key: str) -> None:
        self.folder, self._key = folder, key

    def load(self) -> dict[str, Any]:
        """The newest whole save, or nothing."""
        for path in reversed(self._own()):
            try:
                return _verified(path)
            except (zipfile.BadZipFile, RuntimeError, EOFError, OSError, ValueError, pickle.UnpicklingError):
                log.warning("%s is damaged; falling back to the save before it", path)
                remove(path)
        return {}

    def save(self, state: dict[str, Any], step: int, is_last: bool) -> None:
        with written_aside(self.folder / f"{self._key}.{step:09}.pt") as aside:
            torch.save(state, aside)
        for path in {*self.folder.iterdir()} - {*self._own()[-1 if is_last else -2 :]}:
            remove(path)

    def _own(self) -> list[Path]:
        return sorted(self.folder.glob(f"{self._key}.*.pt"))


def _verified(path: Path) -> dict[str, Any]:
    """A save is a zip archive with a checksum for each tensor, which torch writes and never checks."""
    with zipfile.ZipFile(path) as archive:
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(damaged)
    return torch.load(path, map_location="cpu")


@contextmanager
def termination() -> Iterator[Event]:
    """An event that SIGTERM sets, so that the job can save before it ends."""
    asked = Event()
    before = signal.signal(signal.SIGTERM, lambda *_: asked.set())
    try:
        yield asked
    finally:
        signal.signal(signal.SIGTERM, before)
