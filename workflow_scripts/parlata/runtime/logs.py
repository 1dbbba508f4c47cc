"""Read from a job's log why it failed."""

import re
from contextlib import suppress
from pathlib import Path

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
_RECORD = re.compile(r"^\d{4}-\d\d-\d\d [\d:,]+ ([A-Z]+) ", re.MULTILINE)
_TAIL_BYTES = 1 << 16


def logged_error(log: Path) -> str:
    """The last error in the log, if any. Of a traceback, only the exception is kept."""
    if (line := last_words(log)).startswith("Error: "):  # As a shell rule ends its log.
        return line.removeprefix("Error: ")
    _, *parts = _RECORD.split(_tail(log))
    errors = [text for level, text in zip(parts[::2], parts[1::2], strict=True) if level == "ERROR"]
    message, _, traceback = "".join(errors[-1:]).strip().partition("\nTraceback (most recent call last):")
    last = traceback.rpartition("Traceback (most recent call last):")[2]
    exception = next((line for line in last.splitlines() if line[:1].isalpha()), "")
    return f"{message}: {exception}" if exception else message


def last_words(log: Path) -> str:
    """The log's last line, if the job printed it rather than logged it."""
    line = _tail(log).strip().rpartition("\n")[2]
    return "" if _RECORD.match(line) else line


def _tail(log: Path) -> str:
    with suppress(OSError), log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        return file.read(_TAIL_BYTES).decode(errors="replace")
    return ""
