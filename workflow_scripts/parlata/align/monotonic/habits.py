"""Measure a translator's habits on the likely links: some keep every sentence, and others recast."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.align.monotonic.features import KINDS, USUAL, Evidence, Habits, Shapes, Texts, marks
from parlata.align.monotonic.side import Array, has_places

# So many links of the usual kind are added, so that a short text says little; and at most so many of the
# other documents' kind.
_USUAL_LINKS, _OTHER_LINKS = 10, 60
_IMAGINED_MARKS = 2


class Tally(NamedTuple):
    """Sums over one document's links, each counted by its probability."""

    links: float
    sums: Array  # In the order of USUAL; then our letters, and theirs.
    offset: float
    ends: dict[str, Array]
    joints: dict[str, tuple[Array, Array]]


def tally(texts: Texts, links: Array, evidence: Evidence, likely: Array, gaps: float, ratio: float) -> Tally:
    shapes = Shapes(texts, links, ratio)
    offset = _commonest(shapes.offsets, likely) if has_places(*texts[:2]) else np.nan
    values = {
        "in_place": shapes.offsets == offset,
        "length_gap": shapes.length_gap,
        "merged_ours": shapes.a > 1,
        "merged_theirs": shapes.b > 1,
        "crossed": np.minimum(shapes.a, shapes.b) > 1,
        "evidence": evidence["any_order"] - evidence["chance"],
        "words": shapes.words,
        "crossed_pins": np.where(
            shapes.pinned, shapes.off_pins + shapes.over_pins > 0, USUAL["crossed_pins"]
        ),
        "time_overlap": np.where(shapes.timed, shapes.time_overlap, USUAL["time_overlap"]),
    }
    # One gap says nothing: unrelated texts have no more.
    sums = [max(gaps - 1, 0) if name == "gaps" else likely @ values[name] for name in USUAL]
    ours, theirs = marks(texts.ours), marks(texts.theirs)
    ends, joints = {}, {}
    for kind, count in KINDS.items():
        pairs = ours[kind][shapes.i + shapes.a] * count + theirs[kind][shapes.j + shapes.b]
        met = np.bincount(pairs, likely, count * count).reshape(count, count)
        ends[kind] = _log_odds(met, np.outer(met.sum(axis=1), met.sum(axis=0)) / max(met.sum(), 1))
        joints[kind] = (
            _joint_odds(ours[kind], count, shapes.i, shapes.a, likely),
            _joint_odds(theirs[kind], count, shapes.j, shapes.b, likely),
        )
    return Tally(
        likely.sum(),
        np.array([*sums, *(likely @ letters for letters in shapes.letters)]),
        offset,
        ends,
        joints,
    )


def _commonest(values: Array, weights: Array) -> float:
    distinct, which = np.unique(values, return_inverse=True)
    return distinct[np.bincount(which, weights).argmax()] if len(values) else np.nan


def _joint_odds(kinds: Array, count: int, starts: Array, sizes: Array, likely: Array) -> Array:
    """For each kind of joint, whether it lies inside links oftener than others do."""
    changes = np.bincount(starts + 1, likely, len(kinds)) - np.bincount(starts + sizes, likely, len(kinds))
    inside = np.bincount(kinds, changes.cumsum().clip(0), count)
    seen = inside + np.bincount(kinds[starts + sizes], likely, count)
    return _log_odds(inside, seen * inside.sum() / max(seen.sum(), 1))


def _log_odds(seen: Array, expected: Array) -> Array:
    return np.log((seen + _IMAGINED_MARKS) / (expected + _IMAGINED_MARKS))


def pooled(tallies: Sequence[Tally], ratios: Sequence[float]) -> list[Habits]:
    """Each document's habits, drawn towards the others'. `ratios` are the length ratios assumed so far."""
    all_links, all_sums = sum(x.links for x in tallies), sum(x.sums for x in tallies)
    habits = []
    for own, ratio in zip(tallies, ratios, strict=True):
        others = min(1, _OTHER_LINKS / max(all_links - own.links, 1))
        usual = np.array([*USUAL.values(), 50 / ratio**0.5, 50 * ratio**0.5])
        sums = own.sums + others * (all_sums - own.sums) + _USUAL_LINKS * usual
        *means, ours, theirs = sums / (own.links + others * (all_links - own.links) + _USUAL_LINKS)
        habits.append(
            Habits(dict(zip(USUAL, means, strict=True)), theirs / ours, own.offset, own.ends, own.joints)
        )
    return habits
