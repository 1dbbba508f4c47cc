"""Find one sentence translated as two. The two are joined, and then mined like any other sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parlata.align.mining.comparable import Comparable
from parlata.align.mining.judge import Link
from parlata.align.surface import Surface
from parlata.text.sentences import join_sentences

_SURE = 0.9
_LEAST_GAIN = 0.2  # In surface similarity, over either half alone.
_LEAST_FIT = 0.1  # By how much nearer the lengths must come, as a logarithm.


class _Join(NamedTuple):
    side: int
    first: int  # This sentence and the next,
    other: int  # against this one of the other side.


def join_halves(text: Comparable, links: Sequence[Link], surface: Surface, rival: float) -> None:
    """Join each linked sentence with a neighbour, if the two together match its partner far better."""
    joins = [join for join in _candidates(text, links, rival) if _lengths_fit(text, join, surface)]
    if not joins:
        return
    # Each candidate's two halves and their whole, against its other sentence.
    pairs = [pair for join in joins for pair in _pairs(text, join)]
    similarities = surface.of_pairs(pairs).reshape(-1, 3)
    gains = similarities[:, 2] - similarities[:, :2].max(axis=1)
    chosen = []
    taken: set[tuple[int, int]] = set()
    for gain, join in sorted(zip(gains.tolist(), joins, strict=True), reverse=True):
        ends = {(join.side, join.first), (join.side, join.first + 1), (1 - join.side, join.other)}
        if gain >= _LEAST_GAIN and taken.isdisjoint(ends):
            chosen.append(join)
            taken |= ends
    for side, first, _ in sorted(chosen, reverse=True):
        text.join(side, first)
    if chosen:
        text.surface = surface.similarity(*text.sentences)


def _candidates(text: Comparable, links: Sequence[Link], rival: float) -> Iterator[_Join]:
    linked = {(side, place) for link in links if link.score >= _SURE for _, side, place in link.ends}
    for link in links:
        if text.surface[link.row, link.column] < rival:  # Even half of a translation beats a usual rival.
            continue
        for side, place, other in ((0, link.row, link.column), (1, link.column, link.row)):
            for neighbour in (place - 1, place + 1):
                if 0 <= neighbour < len(text.sentences[side]) and (side, neighbour) not in linked:
                    yield _Join(side, min(place, neighbour), other)


def _pairs(text: Comparable, join: _Join) -> list[tuple[str, str]]:
    halves = text.sentences[join.side][join.first : join.first + 2]
    other = text.sentences[1 - join.side][join.other]
    return [(other, part) if join.side else (part, other) for part in (*halves, join_sentences(halves))]


def _lengths_fit(text: Comparable, join: _Join, surface: Surface) -> bool:
    first, second, whole = (abs(surface.length_gap(*pair)) for pair in _pairs(text, join))
    return whole + _LEAST_FIT < min(first, second)
