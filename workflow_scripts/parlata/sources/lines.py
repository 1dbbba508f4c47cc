"""Text files that translate each other line by line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from parlata.config.formats import DELIMITED, PLAIN_TEXT
from parlata.errors import ParlataError
from parlata.io.files import plain_suffix, read_lines
from parlata.sources.entries import Entry, Request
from parlata.sources.formats.kinds import format_of
from parlata.sources.slips import first_slip, in_step
from parlata.text.tidy import tidy


def read_line_files(
    files: Sequence[Path], partner_files: Sequence[Path], request: Request
) -> Iterator[Entry]:
    """Further files on a side are further references."""
    paths = [*files, *partner_files]
    for path in paths:
        if plain_suffix(path)[1:] not in request.languages:  # `tales.tar` is Tarahumara.
            format_of(path, (PLAIN_TEXT, DELIMITED))

    def entries() -> Iterator[Entry]:
        name = tidy(files[0].name)
        for number, lines in enumerate(zip_longest(*map(read_lines, paths), fillvalue=""), start=1):
            texts = list(map(request.clean, lines))
            yield Entry([texts[: len(files)], texts[len(files) :]], f"{name}:{number}")

    filled, totals = zip(*map(_count_lines, paths), strict=True)
    # Blank lines at the end count for nothing, unless they are where a further reference is lacking.
    if filled[0] != filled[len(files)] or (len(set(filled)) > 1 and len(set(totals)) > 1):
        listed = ", ".join(f"{path} has {count}" for path, count in zip(paths, filled, strict=True))
        slip = first_slip(entries())
        raise ParlataError(
            f"Files that translate each other must be equally long, but {listed} lines."
            + (f" They slip apart near {slip}." if slip else "")
        )
    yield from in_step(entries(), request)


def _count_lines(path: Path) -> tuple[int, int]:
    """The number of the last line with text, and of the last line."""
    filled = total = 0
    for total, line in enumerate(read_lines(path), start=1):
        if line.strip():
            filled = total
    return filled, total
