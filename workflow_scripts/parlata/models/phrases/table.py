"""The phrase table: every short stretch of a pair whose words are linked only to each other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from parlata.lexicon.spelling import Array
from parlata.models.phrases.tokens import fixed_parts

LONGEST_PHRASE = 5
_MOST_TRANSLATIONS = 16
Links = list[tuple[int, int]]


class LinkedPair(NamedTuple):
    source: list[str]
    target: list[str]
    links: Links

    def reversed(self) -> "LinkedPair":
        return LinkedPair(self.target, self.source, [(j, i) for i, j in self.links])


class Entry(NamedTuple):
    target: str
    together: float
    source_count: float
    target_count: float
    # Koehn's lexical weights, as logarithms: the target's words given the source's, and the reverse.
    forward: float
    backward: float
    in_order: float  # The share of its edges at which the neighbouring words are linked to each other.


class PhraseTable(NamedTuple):
    """One direction. A phrase is its tokens, parted by spaces."""

    rows: dict[str, int]  # Each source phrase's place in `bounds`.
    bounds: Array  # Where its entries begin; they end where the next one's begin.
    targets: list[str]
    figures: Array  # The numbers of each Entry.

    def entries(self, source: str) -> list[Entry]:
        """The likeliest first."""
        if (row := self.rows.get(source)) is None:
            return []
        own = slice(*self.bounds[row : row + 2])
        figures = self.figures[own].tolist()
        return [Entry(target, *its) for target, its in zip(self.targets[own], figures, strict=True)]

    def faithful(self, source: str) -> list[Entry]:
        """Those that keep its numbers and marks, and do not drop it."""
        fixed = fixed_parts(source)
        return [one for one in self.entries(source) if one.target and fixed_parts(one.target) == fixed]

    @classmethod
    def both_ways(cls, pairs: Sequence[LinkedPair], longest: int = LONGEST_PHRASE) -> tuple[Self, Self]:
        numbers: tuple[dict[str, int], dict[str, int]] = {}, {}
        found = np.fromiter(_occurrences(pairs, longest, *numbers), np.dtype((float, 5)))
        keys = found[:, 0].astype(np.int64) * len(numbers[1]) + found[:, 1].astype(np.int64)
        keys, entry, together = np.unique(keys, return_inverse=True, return_counts=True)
        lexical = np.full((len(keys), 2), -np.inf)
        np.maximum.at(lexical, entry, found[:, 2:4])
        in_order = np.bincount(entry, found[:, 4]) / together
        ours, theirs = np.divmod(keys, len(numbers[1]))
        counts = [np.bincount(side, together)[side] for side in (ours, theirs)]
        figures = np.column_stack([together, *counts, lexical, in_order]).astype(np.float32)
        return (
            cls._pruned(numbers[0], ours, [*numbers[1]], theirs, figures),
            cls._pruned(numbers[1], theirs, [*numbers[0]], ours, figures[:, [0, 2, 1, 4, 3, 5]]),
        )

    @classmethod
    def _pruned(
        cls, rows: dict[str, int], source: Array, phrases: list[str], target: Array, figures: Array
    ) -> Self:
        order = np.lexsort((-figures[:, 3] - figures[:, 4], -figures[:, 0], source))
        rank = np.arange(len(order)) - np.searchsorted(source[order], source[order])
        kept = order[rank < _MOST_TRANSLATIONS]
        bounds = np.searchsorted(source[kept], np.arange(len(rows) + 1))
        return cls(rows, bounds, [phrases[number] for number in target[kept].tolist()], figures[kept])


def _occurrences(
    pairs: Sequence[LinkedPair], longest: int, sources: dict[str, int], targets: dict[str, int]
) -> Iterator[tuple[int, int, float, float, float]]:
    """Each pair of phrases, numbered as they come, with its lexical weights.

    A word with no link is also paired with the empty phrase.
    """
    weights = _word_weights(pairs), _word_weights([pair.reversed() for pair in pairs])
    for pair, forward, backward in zip(pairs, *weights, strict=True):
        for place in {*range(len(pair.source))} - {i for i, _ in pair.links}:
            alone = sources.setdefault(pair.source[place], len(sources))
            yield alone, targets.setdefault("", len(targets)), 0, 0, 0
        for place in {*range(len(pair.target))} - {j for _, j in pair.links}:
            alone = targets.setdefault(pair.target[place], len(targets))
            yield sources.setdefault("", len(sources)), alone, 0, 0, 0
        anchors = {*pair.links, (-1, -1), (len(pair.source), len(pair.target))}
        for start, end, target_start, target_end in _spans(pair, longest):
            yield (
                sources.setdefault(" ".join(pair.source[start:end]), len(sources)),
                targets.setdefault(" ".join(pair.target[target_start:target_end]), len(targets)),
                forward[target_end] - forward[target_start],
                backward[end] - backward[start],
                (((start - 1, target_start - 1) in anchors) + ((end, target_end) in anchors)) / 2,
            )


def _word_weights(pairs: Sequence[LinkedPair]) -> Iterator[list[float]]:
    """For each pair, the running sum of the log-probabilities of its target's words, given their links."""

    def givens(pair: LinkedPair) -> list[tuple[str, list[str]]]:
        linked = defaultdict(list)
        for i, j in pair.links:
            linked[j].append(pair.source[i])
        return [(word, linked.get(j) or [""]) for j, word in enumerate(pair.target)]

    together = Counter((given, word) for pair in pairs for word, own in givens(pair) for given in own)
    alone = Counter(word for pair in pairs for word in pair.source)
    alone[""] = sum(count for (given, _), count in together.items() if not given)
    for pair in pairs:
        shares = (
            sum(together[x, word] / (alone[x] + 1) for x in own) / len(own) for word, own in givens(pair)
        )
        yield list(accumulate(map(math.log, shares), initial=0))


def _spans(pair: LinkedPair, longest: int) -> Iterator[tuple[int, int, int, int]]:
    """A phrase may take in one word with no link at each end."""
    across: list[list[int]] = [[] for _ in pair.source]
    back: list[list[int]] = [[] for _ in pair.target]
    for i, j in pair.links:
        across[i].append(j)
        back[j].append(i)
    for start in range(len(across)):
        if not any(across[start : start + 2]):
            continue
        low, high = len(back), 0
        for end in range(start + 1, min(start + longest, len(across)) + 1):
            for j in across[end - 1]:
                low, high = min(low, j), max(high, j + 1)
            if high - low > longest:
                break
            if not any(across[max(start, end - 2) : end]) or not all(
                start <= i < end for own in back[low:high] for i in own
            ):
                continue
            for left in (low, low - 1) if low and not back[low - 1] else (low,):
                for right in (high, high + 1) if high < len(back) and not back[high] else (high,):
                    if right - left <= longest:
                        yield start, end, left, right
