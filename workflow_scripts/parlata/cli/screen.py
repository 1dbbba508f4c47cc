"""The lines that a run shows. Under the `parlata` command there are fewer than 50, whatever the run.

Each part has its share: the opening, what jobs tell, and progress (in a file; a terminal has one live line).
The closing lines get the rest, the most important first. The log has them all.
"""

import atexit
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from threading import RLock
from typing import TextIO

from parlata.report.closing import DETAIL, Line
from parlata.runtime.progress import listening

_MOST_LINES, _MOST_OPENING, _MOST_TOLD = 49, 9, 8
_USUAL_WIDTH = 80
_ROOM = "PARLATA_LINES_LEFT"
_ERASE = "\r\x1b[K"


class Screen:
    """With plain `snakemake` it is not brief, and prints every line at once."""

    def __init__(self) -> None:
        self.is_brief = False
        self.log: Path | None = None  # Snakemake's.
        self._lock = RLock()

    @contextmanager
    def brief(self, stream: TextIO) -> Iterator[None]:
        self._stream, self._started_in = stream, Path.cwd()
        self._room, self._status = int(os.environ.pop(_ROOM, _MOST_LINES)), ""
        self._told: set[str] = set()
        self._room_to_tell, self._has_jobs = _MOST_TOLD, False
        self._opening: list[Line] = []
        self._closing: list[Line] = []
        self._at_end: Callable[[], Iterable[Line]] = list
        self.is_brief = True
        try:
            with listening(self.tell):
                yield
        except SystemExit:  # The run may start again, to plan without a download that failed.
            os.environ[_ROOM] = str(self._room - 1)
            raise
        finally:
            self.status("")
            self.is_brief = False

    @property
    def is_live(self) -> bool:
        return self._stream.isatty() and os.environ.get("TERM") != "dumb"

    def open_with(self, lines: Iterable[Line]) -> None:
        if self.is_brief:
            self._opening += [line for line in lines if line not in self._opening]
        else:
            self._show(list(lines), 0)

    def open(self, heading: str) -> None:
        """Call when jobs are about to start. In a run with none, the opening lines join the closing ones."""
        if self.is_brief:
            self._show([Line(0, heading), *self._opening], _MOST_OPENING)
            self._opening, self._has_jobs = [], True

    def tell(self, text: str) -> None:
        """Once, and at once. What is past the share waits for the closing lines."""
        with self._lock:
            for line in text.splitlines():
                if line.strip() and line not in self._told:
                    self._told.add(line)
                    if self._room_to_tell > 0:
                        self._room_to_tell -= self._rows(line)
                        self._keep([line])
                        self.write(line)
                    else:
                        self._closing.append(Line(1 + len(self._told) // _MOST_TOLD, line))

    def write(self, line: str) -> None:
        with self._lock:
            self._room -= self._rows(line)
            self._print(f"{_ERASE * self.is_live}{line}\n{self._status}")

    def status(self, text: str) -> None:
        """The live line. It is cut to the terminal's width, since a line that wraps cannot be erased."""
        with self._lock:
            if text or self._status:
                self._status = _without_middle(text, self._width() - 1)
                self._print(f"{_ERASE}{self._status}")

    def close_with(self, lines: Iterable[Line]) -> None:
        if self.is_brief:
            self._closing += lines
        else:
            self._show(list(lines), 0)

    def at_end(self, lines: Callable[[], Iterable[Line]]) -> None:
        """For the closing lines of a run in which Snakemake calls no hook."""
        if self.is_brief:
            self._at_end = lines
        else:
            atexit.register(lambda: self.close_with(lines()))

    def close(self, succeeded: bool) -> None:
        """Call when Snakemake has ended."""
        self.status("")
        lines = [*self._opening, *self._closing, *(self._at_end() if succeeded else ())]
        self._show(lines, self._room, names_log=self._has_jobs)

    def path(self, path: Path) -> Path:
        """As it reads from where the user stands, which --directory does not change."""
        path = path.absolute()
        return path.relative_to(self._started_in) if path.is_relative_to(self._started_in) else path

    def _show(self, lines: list[Line], room: int, names_log: bool = False) -> None:
        lines = [Line(rank, part) for rank, text in lines for part in text.split("\n")]
        if not self.is_brief:
            for line in lines:
                print(line.text, file=sys.stderr)
            return
        self._keep(line.text for line in lines)
        wanted = sorted((line.rank, place) for place, line in enumerate(lines) if line.rank < DETAIL)
        room -= self._rows(self._footer(len(lines)))
        heights = accumulate(self._rows(lines[place].text) for _, place in wanted)
        shown = sorted(place for (_, place), height in zip(wanted, heights, strict=True) if height <= room)
        for place in shown:
            self.write(lines[place].text)
        if len(shown) < len(lines) or (names_log and self.log):
            self.write(self._footer(len(lines) - len(shown)))

    def _keep(self, lines: Iterable[str]) -> None:
        if self.log:
            with suppress(OSError), self.log.open("a", encoding="utf-8", errors="replace") as file:
                print(*lines, sep="\n", file=file)

    def _footer(self, hidden: int) -> str:
        if not self.log:
            return f"{hidden} more lines are left out; --full shows every job."
        return f"Full log{f', with {hidden} more of these lines' * bool(hidden)}: {self.path(self.log)}"

    def _rows(self, line: str) -> int:
        """On a terminal, a long line counts as the rows that it wraps to."""
        return max(1, math.ceil(len(line) / self._width())) if self.is_live else 1

    def _width(self) -> int:
        with suppress(OSError):
            return os.get_terminal_size(self._stream.fileno()).columns or _USUAL_WIDTH
        return _USUAL_WIDTH

    def _print(self, text: str) -> None:
        with suppress(OSError):  # A closed pipe or a lost terminal is no reason to stop training.
            self._stream.write(text)
            self._stream.flush()


def _without_middle(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width // 2]}…{text[len(text) - (width - 1) // 2 :]}"


screen = Screen()
