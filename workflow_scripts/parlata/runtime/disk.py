"""Tell a full disk or a read-only folder from a fault in the program."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from parlata.io.files import ASIDE

_ROOM = "Make room, and run again: finished work is kept."
_RIGHTS = "Change its permissions, or name another folder in the config."
_ADVICE = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _ROOM),
    **dict.fromkeys((errno.EROFS, errno.EACCES, errno.EPERM), _RIGHTS),
}
# Libraries in other languages report a failed write in words of their own: SQLite, torch, CTranslate2.
_WORDINGS = {
    **{os.strerror(number): number for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)},
    "database or disk is full": errno.ENOSPC,
    "file write failed": errno.ENOSPC,
    "unexpected pos": errno.ENOSPC,
    "attempt to write a readonly database": errno.EROFS,
}


def disk_trouble(error: BaseException, written: Iterable[str | Path | None]) -> str | None:
    """A message, if the disk caused this error. `written` are the places that were being written to."""
    for cause in _chain(error):
        worded = (number for words, number in _WORDINGS.items() if words in str(cause))
        number = cause.errno if isinstance(cause, OSError) and cause.errno else next(worded, None)
        if number in _ADVICE:
            named = getattr(cause, "filename", None)
            if (
                named
                and _ADVICE[number] == _RIGHTS
                and Path(named).is_file()
                and not os.access(named, os.R_OK)
            ):
                return f"{named} cannot be read: {os.strerror(number)}."
            places = [named] if named else [Path(path).parent for path in written if path]
            listed = " or ".join(dict.fromkeys(re.sub(rf"{ASIDE}\d+-", "", str(path)) for path in places))
            return f"{listed} cannot be written: {os.strerror(number)}. {_ADVICE[number]}"
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
