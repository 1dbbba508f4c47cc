"""Tell a full disk or a read-only folder from a fault in the program."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.files import ASIDE

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_RIGHT = (errno.EROFS, errno.EACCES, errno.EPERM)
_FULL_BYTES = 1 << 16
# Libraries in other languages report a failed write in words: safetensors, tokenizers, SQLite and torch.
_WORDINGS = {
    **{os.strerror(number): number for number in (*_NO_ROOM, errno.EROFS)},
    "database or disk is full": errno.ENOSPC,
    "attempt to write a readonly database": errno.EROFS,
    "file write failed": errno.ENOSPC,
    "unexpected pos": errno.ENOSPC,
}


def disk_trouble(error: BaseException, written: Iterable[str | Path | None]) -> str | None:
    """A message, if the disk caused this error. `written` are the paths that were being written."""
    for cause in _chain(error):
        worded = (number for words, number in _WORDINGS.items() if words in str(cause))
        number = cause.errno if isinstance(cause, OSError) and cause.errno else next(worded, None)
        named = getattr(cause, "filename", None)
        # An error of ours already says what could not be read or reached.
        if number in _NO_ROOM or (number in _NO_RIGHT and not isinstance(error, ParlataError)):
            if named and os.access(named, os.F_OK) and not os.access(named, os.R_OK):
                return f"{named} cannot be read: {os.strerror(number)}."
            return _message([named] if named else [Path(path).parent for path in written if path], number)
    return None


@contextmanager
def plain_errors(*written: Path) -> Iterator[None]:
    """End the program with a message, and no traceback, on an error that the user can fix."""
    try:
        yield
    except (ParlataError, OSError) as error:
        if not (message := disk_trouble(error, written)) and isinstance(error, OSError):
            raise
        sys.exit(f"Error: {message or error}")


def check_writable(folders: Iterable[Path]) -> None:
    """Snakemake makes a job's folders and its own files before the job starts, and fails with a traceback."""
    for folder in sorted({_nearest(folder) for folder in folders}):
        if not os.access(folder, os.W_OK):
            is_read_only = os.statvfs(folder).f_flag & os.ST_RDONLY
            raise ParlataError(_message([folder.absolute()], errno.EROFS if is_read_only else errno.EACCES))
        usage = shutil.disk_usage(folder)
        if usage.total and usage.free < _FULL_BYTES:  # Some network disks give no figures.
            raise ParlataError(_message([folder.absolute()], errno.ENOSPC))


def _message(places: Iterable[str | Path], number: int) -> str:
    listed = " or ".join(dict.fromkeys(re.sub(rf"{re.escape(ASIDE)}\d+-", "", str(path)) for path in places))
    advice = "Make room, and run again: finished work is kept."
    if number in _NO_RIGHT:
        advice = "Change its permissions, or work in another folder."
    return f"{listed} cannot be written: {os.strerror(number)}. {advice}"


def _nearest(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
