"""Progress bars that stay out of the way of short jobs and of log files."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    seconds = 1 if sys.stderr.isatty() else 30
    return tqdm(
        items,
        desc=label,
        delay=max(5, seconds),
        mininterval=seconds,
        maxinterval=seconds * 10,
        leave=False,
        **options,
    )


def tell(line: str) -> None:
    """Put a line in front of the user, from a job or while planning."""
    print(line, file=sys.stderr)
