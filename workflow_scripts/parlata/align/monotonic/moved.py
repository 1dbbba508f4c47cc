"""Passages that stand in another place in the translation, such as articles in another order."""

from collections.abc import Sequence
from typing import NamedTuple

from parlata.align.link import Link, linked
from parlata.align.monotonic.side import Side

SHORTEST_MOVED = 4  # Links in a row, before a passage is believed to stand in another place.


class LeftOver(NamedTuple):
    whole: Sequence[Side]
    places: list[list[int]]  # For each side, the sentences that are in no link.

    def sides(self) -> list[Side]:
        return [whole.some(places) for whole, places in zip(self.whole, self.places, strict=True)]


def left_over(sides: Sequence[Side], links: Sequence[Link]) -> LeftOver:
    return LeftOver(
        sides, [sorted({*range(len(x))} - used) for x, used in zip(sides, linked(links), strict=True)]
    )


def moved_links(chosen: list[Link], rest: LeftOver, earlier: list[Link]) -> list[Link]:
    """Links among left-over sentences, renumbered, if they are free and form runs in the whole texts."""
    taken = linked(earlier)
    runs: list[list[Link]] = []
    for link in chosen:
        spans = [places[span.start : span.stop] for places, span in zip(rest.places, link[:2], strict=True)]
        ours, theirs = (range(span[0], span[-1] + 1) for span in spans)
        if [len(ours), len(theirs)] != list(map(len, spans)) or taken[0] & {*ours} or taken[1] & {*theirs}:
            continue
        last = runs[-1][-1] if runs else None
        if not last or max(ours.start - last.ours.stop, theirs.start - last.theirs.stop) > 2:
            runs.append([])
        runs[-1].append(Link(ours, theirs, link.probability))
    return [link for run in runs if len(run) >= SHORTEST_MOVED for link in run]
