"""Keep rows that are paired by their position in step: realign a source, and refuse a test set."""

from collections.abc import Iterator
from itertools import islice

from parlata.errors import ParlataError
from parlata.sources.entries import Entry, Request
from parlata.sources.offsets import Stretch, find_stretches

_WINDOW = 20_000  # Rows held at a time.
_DOUBT = 3  # Rows on each side of a slip. It cannot be placed more exactly, and one may be half a sentence.
_FLAW = "slipped: the two sides slip apart near here"


def _windows(entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    """The last is no shorter than the others, so that it has as much evidence."""
    window = list(islice(entries, _WINDOW))
    while window:
        following = list(islice(entries, _WINDOW))
        if len(following) < _WINDOW:
            window, following = window + following, []
        yield window
        window = following


def _column(window: list[Entry], side: int, version: int = 0) -> list[str]:
    return [entry.versions[side][version] for entry in window]


def _slip(window: list[Entry]) -> str:
    """Where any version first slips from the other language."""
    ours, theirs = (range(len(versions)) for versions in window[0].versions)
    starts = [
        stretch.start
        for a, b in [*((a, 0) for a in ours), *((0, b) for b in theirs[1:])]
        for stretch in find_stretches(_column(window, 0, a), _column(window, 1, b))
        if stretch.offset
    ]
    return window[min(starts)].location if starts else ""


def first_slip(entries: Iterator[Entry]) -> str:
    return next(filter(None, map(_slip, _windows(entries))), "")


def in_step(entries: Iterator[Entry], request: Request) -> Iterator[Entry]:
    offset, places = 0, []
    for window in _windows(entries):
        # Nobody may guess at a test set, nor at which of several references is out of step.
        if request.is_test_set or sum(map(len, window[0].versions)) > 2:
            if place := _slip(window):
                raise ParlataError(
                    f"The two languages slip apart near {place}: the lines that follow translate their "
                    "neighbours instead of each other. Add or remove a line there."
                )
            yield from window
            continue
        stretches = find_stretches(_column(window, 0), _column(window, 1), offset)
        for stretch in stretches:
            if stretch.offset not in (0, offset):
                places.append(window[stretch.start].location)
            offset = stretch.offset
        is_slipped = any(stretch.offset for stretch in stretches)
        yield from _realigned(window, stretches, request) if is_slipped else window
    if places:
        others = f" and at {len(places) - 1} more places" if places[1:] else ""
        request.notes.warnings.append(
            f"The two languages slip apart near {places[0]}{others}. The lines that follow were realigned, "
            "and those around a slip are rejected as 'slipped'."
        )


def _realigned(window: list[Entry], stretches: list[Stretch], request: Request) -> Iterator[Entry]:
    """A line that is left without a sure partner keeps the one that it was given, and is rejected."""
    taken: set[int] = set()
    for start, stop, offset in stretches:
        sure = range(start + _DOUBT * (start > 0), stop - _DOUBT * (stop < len(window)))
        for index in range(start, stop):
            entry, partner = window[index], index + offset
            if index in sure and 0 <= partner < len(window) and partner not in taken:
                taken.add(partner)
                if offset:
                    request.notes.count("slipped rows", "realigned")
                yield entry._replace(versions=[entry.versions[0], window[partner].versions[1]])
            else:
                request.notes.count("slipped rows", "rejected")
                yield entry._replace(flaw=_FLAW)
