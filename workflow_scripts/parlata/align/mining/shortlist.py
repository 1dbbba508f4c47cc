"""Which sentences are worth embedding, and in what order."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from parlata.align.mining.comparable import Comparable, Sentence
from parlata.align.mining.judge import Link
from parlata.align.mining.margin import margins

MAX_SIBLINGS = 10  # Of the sentences that share a bot's template, only so many are embedded.


class Shortlist:
    """The sentences that are in no settled link, each with the best margin that it could still win."""

    def __init__(self, texts: Sequence[Comparable], settled: Iterable[Link], rival: float) -> None:
        closed: list[list[Link]] = [[] for _ in texts]
        for link in settled:
            closed[link.text].append(link)
        siblings: Counter[int] = Counter()
        promises = []
        for text, links in zip(texts, closed, strict=True):
            still_open = text.allowed(margins(text.surface, rival))
            for link in links:
                still_open[link.row] = still_open[:, link.column] = -np.inf
            for row, template in enumerate(text.templates.tolist()):
                siblings[template] += 1
                if siblings[template] > MAX_SIBLINGS:
                    still_open[row] = -np.inf
            promises += [still_open.max(axis=1), still_open.max(axis=0)]
        # All sentences in one run: each text's own, then its partner's.
        self._starts = np.cumsum([0, *map(len, promises)])
        promise = np.concatenate(promises)
        self._waiting = promise > -np.inf
        self._best_first = np.argsort(-promise, kind="stable")
        self.taken = 0

    def __len__(self) -> int:
        return int(self._waiting.sum())

    def take_best(self, count: int) -> list[Sentence]:
        return self._take(self._best_first[self._waiting[self._best_first]][:count])

    def take_ends(self, links: Iterable[Link]) -> list[Sentence]:
        """Both sentences of each link, where both are waiting."""
        ends = [[self._starts[2 * text + side] + place for text, side, place in link.ends] for link in links]
        positions = np.array(ends, np.intp).reshape(-1, 2)
        return self._take(positions[self._waiting[positions].all(axis=1)].ravel())

    def take_whole_texts(self, count: int) -> list[Sentence]:
        """All that is left of some texts drawn at random, until there are `count` sentences."""
        texts = range(len(self._starts) // 2)
        taken: list[Sentence] = []
        for text in random.Random(0).sample(texts, len(texts)):
            taken += self._take(np.arange(self._starts[2 * text], self._starts[2 * text + 2]))
            if len(taken) >= count:
                break
        return taken

    def _take(self, positions: NDArray[np.intp]) -> list[Sentence]:
        positions = positions[self._waiting[positions]]
        self._waiting[positions] = False
        self.taken += len(positions)
        runs = np.searchsorted(self._starts, positions, side="right") - 1
        places = positions - self._starts[runs]
        return [
            Sentence(run // 2, run % 2, place)
            for run, place in zip(runs.tolist(), places.tolist(), strict=True)
        ]
