"""Random samples on review sheets, and what they show of the pairs that cleaning kept and rejected.

Ids are hashes, so the pairs with the lowest ids are a random sample. A sheet lists each sample by
id, so the part that a reviewer gets through is one too. The doubtful pairs are no sample, and count
only if their ids lie within it: left out, they would make the later rounds' samples look too good.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from parlata.io.tables import Pair
from parlata.people.review import suggestions
from parlata.people.review.verdicts import ACCEPTED, FIXED, REJECTED, REVIEWER, TABLE, Verdict

KEPT = "kept"  # A rejected pair is drawn from the reason of its rejection.
# A speaker cannot judge these rejections, or somebody already has.
UNSAMPLED = {"duplicate", "empty", "template", "overlaps_reviewed", REVIEWER, TABLE}
_Z = NormalDist().inv_cdf(0.975)


def mixed(*samples: list[Pair]) -> list[Pair]:
    """The samples in no order that tells them apart, but each in its own."""
    turns = [pairs for sample in samples for pairs in [iter(sample)] * len(sample)]
    random.Random(0).shuffle(turns)
    return list(map(next, turns))


class Estimate(NamedTuple):
    source: str
    of_kept: bool
    verdicts: Counter[str]
    by_reason: dict[str, Counter[str]]

    def __str__(self) -> str:
        right, total = self.verdicts[ACCEPTED], self.verdicts.total()
        low, high = wilson_interval(right, total)
        claim = "kept pairs are right" if self.of_kept else "rejections were wrong"
        said = (
            f"{self.source}: {right / total:.0%} of the {claim} (95% interval {low:.0%} to "
            f"{high:.0%}). Of {total:,} drawn at random, reviewers accepted {right:,}, "
            f"fixed {self.verdicts[FIXED]:,} and rejected {self.verdicts[REJECTED]:,}."
        )
        wrong = [f"{name} {n[ACCEPTED]} of {n.total()}" for name, n in self.by_reason.items() if n[ACCEPTED]]
        return f"{said} Accepted, by filter: {', '.join(wrong)}." if wrong and not self.of_kept else said


def estimates(verdicts: Iterable[Verdict]) -> Iterator[Estimate]:
    strata = defaultdict(list)
    for verdict in verdicts:
        if verdict.by == REVIEWER and verdict.source != suggestions.SOURCE:
            strata[verdict.source, verdict.drawn not in ("", KEPT)].append(verdict)
    for (source, was_rejected), judged in sorted(strata.items()):
        last = max((verdict.id for verdict in judged if verdict.drawn), default="")
        by_reason: dict[str, Counter[str]] = defaultdict(Counter)
        for verdict in sorted(judged, key=lambda verdict: verdict.drawn):
            if verdict.id <= last:
                by_reason[verdict.drawn][verdict.verdict] += 1
        if by_reason:
            yield Estimate(source, not was_rejected, sum(by_reason.values(), Counter()), by_reason)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    centre = successes + _Z**2 / 2
    spread = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0, centre - spread) / (trials + _Z**2), (centre + spread) / (trials + _Z**2)
