"""Weigh each text's spelling, place and neighbours, all as learned from a division of the document."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from parlata.sources.sides.naming import Array
from parlata.sources.sides.spelling import Spellings

_MOST_FOR_PLACE = 3.0  # Log odds. A place settles a short text, and never overrules a long one.
_FEW = 4  # Places of one kind, that between them hold most of the text.


@dataclass
class Evidence:
    """A division is an array that is true for the texts of the second language."""

    spellings: Spellings
    places: list[Array]  # For each kind of place, each text's.
    joints: Array

    def guesses(self) -> Iterator[Array]:
        """Divisions to start from: by spelling, by turns, and by the commonest places."""
        yield from self.spellings.contrasts()
        yield np.arange(len(self.joints)) % 2 > 0
        for place in self.places:
            sizes = np.bincount(place, self.spellings.sizes)
            first, *others = np.argsort(-sizes)[:_FEW]
            if others and 2 * sizes[[first, *others]].sum() > sizes.sum():
                yield place == first
                yield from (np.isin(place, [first, other]) for other in others)

    def refined(self, second: Array, prior: Array | float = 0, rounds: int = 4) -> Array:
        """Learn from the division and divide again, until nothing changes."""
        for _ in range(rounds):
            if second.all() or not second.any():
                break
            odds = prior + self.spellings.log_odds(second) + sum(_place_odds(x, second) for x in self.places)
            earlier, second = second, _likeliest(odds, _change_costs(self.joints, second))
            if (earlier == second).all():
                break
        return second


def _place_odds(place: Array, second: Array) -> Array:
    """How much likelier each text's place is for the second language, by the other texts there."""
    others = [np.bincount(place, part)[place] - part for part in (~second, second)]
    share = (second.sum() + 1) / (len(second) + 2)
    odds = np.log((others[1] / share + 1) / (others[0] / (1 - share) + 1))
    return odds.clip(-_MOST_FOR_PLACE, _MOST_FOR_PLACE)


def _change_costs(joints: Array, second: Array) -> Array:
    """The log odds against a change of language before each text but the first."""
    changes, kinds = second[1:] != second[:-1], joints[1:]
    costs = np.log((np.bincount(kinds, ~changes) + 1) / (np.bincount(kinds, changes) + 1))
    return costs[kinds]


def _likeliest(odds: Array, costs: Array) -> Array:
    """Viterbi's path, on the odds of two states. A negative cost rewards a change."""
    best = [float(odds[0])]
    for cost, own in zip(costs.tolist(), odds[1:].tolist(), strict=True):
        best.append(max(best[-1], -cost) - max(0, best[-1] - cost) + own)
    path = [best[-1] > 0]
    for cost, before in zip(costs[::-1].tolist(), best[-2::-1], strict=True):
        path.append(before + (cost if path[-1] else -cost) > 0)
    return np.array(path[::-1])
