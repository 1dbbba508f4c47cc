"""List the links that a band allows, and describe each by what can be seen without the encoder."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from parlata.align.monotonic.band import Band
from parlata.align.monotonic.lexical import LONGEST, word_evidence
from parlata.align.monotonic.side import Array, Side

SHAPES = np.array(
    [(1, 0), (0, 1), *((a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= 7)]
)
_ROWS, _COLUMNS = 48, 256  # The stretches that are scored at once.

Features = dict[str, Array]


def described_links(
    ours: Side, theirs: Side, band: Band, length_ratio: float, lexicon: Any
) -> Iterator[tuple[Array, Features]]:
    """The links, a stretch at a time, each stretch with its features."""
    for top in range(0, len(ours) + 1, _ROWS):
        bottom = min(top + _ROWS, len(ours) + 1)
        for left in range(band.low[top], band.high[bottom - 1] + 1, _COLUMNS):
            right = min(left + _COLUMNS, band.high[bottom - 1] + 1)
            links = _links(band, range(top, bottom), range(left, right))
            # Reaching one sentence back keeps the last stretch from being empty.
            rows = range(max(0, top - 1), min(bottom + LONGEST, len(ours)))
            columns = range(max(0, left - 1), min(right + LONGEST, len(theirs)))
            forward, backward = word_evidence(ours, theirs, rows, columns, lexicon)
            i, j, a, b = (links - (rows.start, columns.start, 0, 0)).T
            words = forward[b, i + a, j] - forward[b, i, j] + backward[a, j + b, i] - backward[a, j, i]
            yield links, _features(ours, theirs, links, words, length_ratio)


def _links(band: Band, rows: range, columns: range) -> Array:
    i, j, shape = (axis.ravel() for axis in np.meshgrid(rows, columns, range(len(SHAPES)), indexing="ij"))
    a, b = SHAPES[shape].T
    last = len(band.low) - 1
    end = np.minimum(i + a, last)
    inside = (band.low[i] <= j) & (j <= band.high[i]) & (band.low[end] <= j + b) & (j + b <= band.high[end])
    return np.column_stack([i, j, a, b])[inside & (i + a <= last)].astype(np.int32)


def _features(ours: Side, theirs: Side, links: Array, words: Array, length_ratio: float) -> Features:
    i, j, a, b = links.T
    linked = (a > 0) & (b > 0)
    our_letters = (ours.letters[i + a] - ours.letters[i]) * length_ratio**0.5
    their_letters = (theirs.letters[j + b] - theirs.letters[j]) / length_ratio**0.5
    letters = our_letters + their_letters
    size = ours.starts[i + a] - ours.starts[i] + theirs.starts[j + b] - theirs.starts[j]
    last_ours, last_theirs = i + a - 1, j + b - 1

    def inner(our_marks: Array, their_marks: Array) -> Array:
        """How many of the joints inside the link have the mark. A mark belongs to the sentence after it."""
        return sum(
            marks[np.minimum(start + step, len(marks) - 1)] * (step < count)
            for marks, start, count in ((our_marks, i, a), (their_marks, j, b))
            for step in np.arange(1, LONGEST)
        ) + np.zeros(len(links))

    of_links = {
        "link": 1,
        "words": words,
        "words_root": np.sign(words) * np.sqrt(np.abs(words)),
        "size": size / 10,
        "log_size": np.log(size),
        "length_gap": np.log1p((our_letters - their_letters) ** 2 / (3 * letters + 30)),
        "joints": a + b - 2,
        "merged": a + b > 2,
        "crossed": np.minimum(a, b) - 1,
        "same_ending": ours.endings[last_ours] == theirs.endings[last_theirs],
        "joints_unfinished": inner(np.r_[False, ours.unfinished], np.r_[False, theirs.unfinished]),
        "joints_run_on": inner(ours.runs_on, theirs.runs_on),
        "joints_paragraph": inner(ours.opens_paragraph, theirs.opens_paragraph),
        "paragraph_mismatch": ours.opens_paragraph[i] != theirs.opens_paragraph[j],
    }
    of_skips = {
        "skip": 1,
        "skip_log_size": np.log(size),
        "skip_scrap": letters < 8,
        "skip_run_on": np.where(a, ours.runs_on[i], theirs.runs_on[j]),
        "skip_unfinished": np.where(a, ours.unfinished[last_ours], theirs.unfinished[last_theirs]),
    }
    return {name: value * linked for name, value in of_links.items()} | {
        name: value * ~linked for name, value in of_skips.items()
    }
