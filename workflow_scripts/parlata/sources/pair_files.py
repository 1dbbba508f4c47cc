"""Ready pairs from any mix of files: those of a list, a folder or an archive."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.config.formats import PLAIN_TEXT, Holds, format_named, formats_holding
from parlata.errors import ParlataError
from parlata.sources.entries import Entry, Request
from parlata.sources.formats.archives import unpacked
from parlata.sources.formats.kinds import NotForThisSource, check_among_others, format_of, leave_out, reader
from parlata.sources.language_tags import side_of
from parlata.sources.lines import read_line_files
from parlata.sources.tabular.table import read_table

_ACCEPTED = (*formats_holding(Holds.ROWS, Holds.PAIRS, Holds.FILES), PLAIN_TEXT)
_MAX_NESTING = 2  # An archive of archives.
# A script stays with its language, as in `eng_Latn`.
_SEPARATOR = re.compile(r"[. -]|_(?![A-Z][a-z]{3}\b)")
_NAMING = "Two text files are read line by line if they are named as 'tales.{}' and 'tales.{}' are."


def read_pair_files(files: Sequence[Path], request: Request, depth: int = 0) -> Iterator[Entry]:
    """A file of another kind or language is left out and named. A damaged one is an error."""
    twins = _twins(files, request)
    for ours, theirs in twins:
        yield from read_line_files([ours], [theirs], request)
        request.notes.count("files", "read", 2)
    paired = {path for twin in twins for path in twin}
    refusals = []
    for path in (path for path in files if path not in paired):
        try:
            if len(files) > 1:
                check_among_others(path)
            yield from _read_file(path, request, depth)
        except NotForThisSource as refusal:
            refusals.append(str(refusal))
    if len(refusals) == len(files):
        advice = [_NAMING.format(*request.languages)] * (len(files) > 1)
        raise NotForThisSource("\n  ".join(refusals[:20] + advice))
    leave_out(refusals, request.notes)


def _read_file(path: Path, request: Request, depth: int) -> Iterator[Entry]:
    kind = format_of(path, _ACCEPTED)
    if kind.holds is Holds.FILES:
        if depth == _MAX_NESTING:
            raise ParlataError(f"{path} is nested in {depth} other archives, which is past the limit.")
        with unpacked(path, request.notes) as files:
            if not files:
                raise NotForThisSource(f"{path} is an empty archive.")
            yield from read_pair_files(files, request, depth + 1)
        return
    yield from (reader(kind).read_pairs if kind.holds is Holds.PAIRS else read_table)(path, request)
    request.notes.count("files", "read")


def _twins(files: Sequence[Path], request: Request) -> list[tuple[Path, Path]]:
    """Text files whose names differ only in their language, as `Books.en-it.en` and `Books.en-it.it` do."""
    found: dict[tuple[str, ...], dict[int, Path]] = defaultdict(dict)
    for path in files:
        parts = _SEPARATOR.split(path.name)
        sides = {
            index: side for index, part in enumerate(parts) if (side := side_of(part, request)) is not None
        }
        if sides and format_named(path) in (None, PLAIN_TEXT):
            index = max(sides)
            key = (str(path.parent), *parts[:index], "", *parts[index + 1 :])
            found[key].setdefault(sides[index], path)
    return [(twins[0], twins[1]) for twins in found.values() if len(twins) == 2]
