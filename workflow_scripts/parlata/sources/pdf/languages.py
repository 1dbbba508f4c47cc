"""Tell which of a document's two languages each passage is in, whatever the layout."""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from parlata.errors import ParlataError
from parlata.io.tables import Languages
from parlata.sources.pdf.page import Passage
from parlata.text.identify import labels_for, language_costs
from parlata.text.keys import folded_words

Scores = NDArray[np.float64]
# What a change of language costs, in the units of `_own_leanings`.
_CHANGE_IN_COLUMN, _CHANGE_BETWEEN_COLUMNS = 12.0, 0.5


def sides(passages: list[Passage], languages: Languages) -> list[int]:
    """0 or 1 for each passage.

    The identifier makes a first guess. The document's own spelling then corrects it, which matters for
    short passages and for varieties that the identifier does not know.
    """
    labels = _smooth(passages, _identified_leanings(passages, languages))
    for _ in range(2):
        if len(set(labels)) == 2:
            labels = _smooth(passages, _own_leanings(passages, labels))
    return labels


def _identified_leanings(passages: list[Passage], languages: Languages) -> Scores:
    """Positive for the second language."""
    names = [set(labels_for(code)) - {other} for code, other in (languages, languages[::-1])]
    if not any(names):
        raise ParlataError(
            f"Neither {languages[0]} nor {languages[1]} can be recognised, so their pages cannot be told "
            "apart. Name a close language under 'relatives' in either one's pack.yaml."
        )
    leanings = np.zeros(len(passages))
    for index, passage in enumerate(passages):
        costs = language_costs(passage.text)
        # A language with no stand-in is whatever the other one is not.
        ours, theirs = (
            min(
                (cost for name, cost in costs.items() if (name in own if own else name not in other)),
                default=0,
            )
            for own, other in (names, names[::-1])
        )
        leanings[index] = 2 * (ours - theirs) * (passage.text.count(" ") + 1)
    return leanings


def _own_leanings(passages: list[Passage], labels: list[int]) -> Scores:
    """Log odds of each passage's letter triples, under the counts of all other passages."""
    triples = [_triples(passage.text) for passage in passages]
    counts: list[Counter[str]] = [Counter(), Counter()]
    for own, label in zip(triples, labels, strict=True):
        counts[label].update(own)
    totals = np.array([side.total() + 1 for side in counts])
    leanings = np.zeros(len(passages))
    for index, (own, label) in enumerate(zip(triples, labels, strict=True)):
        times = np.array(list(own.values()))
        seen = np.array([[side[triple] for triple in own] for side in counts], float)
        seen[label] -= times
        rates = seen / totals[:, None] + 1 / totals.mean()
        # Triples overlap, so each letter would count three times.
        leanings[index] = times @ np.log(rates[1] / rates[0]) / 2
    return leanings


def _triples(text: str) -> Counter[str]:
    letters = f" {' '.join(folded_words(text))} "
    return Counter(letters[start : start + 3] for start in range(len(letters) - 2))


def _smooth(passages: list[Passage], leanings: Scores) -> list[int]:
    """The best labels when each change of language has a cost (Viterbi, on the odds of the two)."""
    costs = [
        _CHANGE_IN_COLUMN if before.column is after.column else _CHANGE_BETWEEN_COLUMNS
        for before, after in pairwise(passages)
    ]
    odds = [leanings[0]]
    for cost, leaning in zip(costs, leanings[1:], strict=True):
        odds.append(min(max(odds[-1], -cost), cost) + leaning)
    labels = [int(odds[-1] > 0)]
    for cost, odd in zip(reversed(costs), reversed(odds[:-1]), strict=True):
        labels.append(int(odd > 0) if abs(odd) > cost else labels[-1])
    return labels[::-1]
