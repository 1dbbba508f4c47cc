"""A model of two spellings, learned from the very texts that it judges."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, svds

from parlata.sources.sides.naming import Array

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_COMPONENTS = 3


class Spellings:
    """Each text as counts of its letter pairs and triples."""

    def __init__(self, texts: Sequence[str]) -> None:
        words, by_word = _counted(list(map(_words, texts)))
        padded = (f" {word} " for word in words)
        _, by_gram = _counted([[x[i : i + n] for n in (2, 3) for i in range(len(x) - n + 1)] for x in padded])
        self._counts = (by_word @ by_gram).tocoo()
        self.sizes = self._counts.sum(axis=1)

    def log_odds(self, second: Array) -> Array:
        """For the second language, under the counts of all other texts. `second` is the present division."""
        rows, grams, times = self._counts.row, self._counts.col, self._counts.data
        rates = []
        for members in (~second, second):
            own = times * members[rows]
            others = np.bincount(grams, own, self._counts.shape[1])[grams] - own
            rates.append(others / (own.sum() - (self.sizes * members)[rows] + 1))
        # Smoothed towards the mean of the two, or the smaller language would get all that is rare.
        prior = 0.01 * (rates[0] + rates[1]) + 3 / times.sum()
        odds = times * np.log((rates[1] + prior) / (rates[0] + prior))
        # Each letter is in five of the grams.
        return np.bincount(rows, odds, len(self.sizes)) / 4

    def contrasts(self) -> Iterator[Array]:
        """Divisions along the principal components: the ways in which the texts differ most."""
        counts = self._counts.tocsr().sqrt()
        if min(counts.shape) < 2:
            return
        weights = np.sqrt(self.sizes)
        mean = counts.T @ weights / self.sizes.sum()
        centred = LinearOperator(
            counts.shape,
            matvec=lambda x: counts @ x.ravel() - weights * (mean @ x.ravel()),
            rmatvec=lambda y: counts.T @ y.ravel() - mean * (weights @ y.ravel()),
        )
        components, _, _ = svds(centred, min(_COMPONENTS, min(counts.shape) - 1), rng=0)
        yield from components.T > 0


def _words(text: str) -> list[str]:
    """Without names, which a text shares with its translation rather than with its own language."""
    words = _WORD.findall(text)
    return [word.lower() for word in [word for word in words if not word.istitle()] or words]


def _counted(items: list[list[str]]) -> tuple[list[str], sparse.csr_array]:
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(item, len(numbers)) for own in items for item in own]
    starts = np.cumsum([0, *map(len, items)])
    return list(numbers), sparse.csr_array(
        (np.ones(len(columns)), columns, starts), (len(items), len(numbers))
    )
