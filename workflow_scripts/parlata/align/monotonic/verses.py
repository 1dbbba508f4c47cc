"""Keep a numbered verse whole where the links inside it are in doubt."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from parlata.align.link import Link
from parlata.align.monotonic.candidates import Candidates
from parlata.align.monotonic.side import Array, Side

_SURE = 0.9
_LEAST_EVIDENCE = 0.45  # For each word; chance gives 0.25. With less, links rest mostly on their position.
_TRUSTED = 0.5  # An encoder that is trusted this far gives evidence of its own.
_STOOD_TOGETHER = 0.5  # The least probability of a row or a turn that has unsure links, and no better guide.
_LONGEST = 6  # Sentences a side.


def with_whole_verses(
    found: Candidates, likely: Array, chosen: list[Link], confidence: float, trust: float
) -> list[Link]:
    """A verse is as likely as it is that some link starts where it does, and that some link ends there."""
    ours, theirs, blocks = found.texts
    if not blocks[0][-1]:
        return chosen
    starts: dict[tuple[int, int], float] = defaultdict(float)
    ends: dict[tuple[int, int], float] = defaultdict(float)
    for (i, j, a, b), probability in zip(found.links.tolist(), likely.tolist(), strict=True):
        starts[i, j] += probability
        ends[i + a, j + b] += probability
    owners = [
        {i: link for link in chosen for i in link.ours},
        {j: link for link in chosen for j in link.theirs},
    ]
    kept = set(chosen)
    means = found.habits.means
    by_position = means["evidence"] < _LEAST_EVIDENCE * means["words"] and trust < _TRUSTED
    for verse in zip(_verses(ours, blocks[0]), _verses(theirs, blocks[1]), strict=True):
        # A number that only one side prints may open a verse that the other lacks, or one that it has.
        if any(
            any(x.opens_number[span.start + 1 : span.stop])
            for x, span in zip((ours, theirs), verse, strict=True)
        ):
            continue
        inside = {
            owner[index]
            for owner, span in zip(owners, verse, strict=True)
            for index in span
            if index in owner
        }
        probability = min(starts[verse[0].start, verse[1].start], 1)
        weakest = min((link.probability for link in inside), default=0)
        straddling = [x for x in inside if not ({*x.ours} <= {*verse[0]} and {*x.theirs} <= {*verse[1]})]
        if by_layout := ours.firmness > 1 and trust < _TRUSTED and 0 < weakest < _SURE:
            probability = max(probability, _STOOD_TOGETHER)
        if by_position or by_layout:
            doubted = all(link.probability < _SURE for link in straddling)
        else:
            probability = min(probability, ends[verse[0].stop, verse[1].stop])
            doubted = not straddling and weakest < min(_SURE, probability)
        if doubted and probability > confidence and max(map(len, verse)) <= _LONGEST:
            kept -= inside
            kept.add(Link(*verse, probability))
    return sorted(kept, key=lambda link: link.ours.start)


def _verses(side: Side, blocks: Array) -> Iterator[range]:
    """From each pin to the next, or to the end of its paragraph: a heading or a rubric may follow."""
    pins = np.flatnonzero(np.diff(blocks, prepend=0))
    breaks = np.union1d(pins, [*np.flatnonzero(side.opens_paragraph), len(side)])
    return map(range, pins.tolist(), breaks[np.searchsorted(breaks, pins, "right")].tolist())
