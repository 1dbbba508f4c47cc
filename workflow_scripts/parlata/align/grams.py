"""TF-IDF cosine over character 2- to 4-grams, which sees cognates through any spelling."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Matrix = NDArray[np.floating[Any]]
Words = list[str]

_LONGEST = 4
_BUCKET_BITS = 17
_SENTENCES_AT_ONCE = 2000
_MIXER = np.uint32(2654435761)


class CharacterGrams:
    def __init__(self, sample: Sequence[Words]) -> None:
        """The `sample` tells which n-grams are rare."""
        holding = np.zeros(1 << _BUCKET_BITS)
        for start in range(0, len(sample), _SENTENCES_AT_ONCE):
            holding += np.bincount(
                _count(sample[start : start + _SENTENCES_AT_ONCE]).indices, minlength=len(holding)
            )
        self._rarity = np.log((len(sample) + 2) / (holding + 1)).astype(np.float32)

    def vectors(self, sentences: Sequence[Words]) -> csr_array:
        """A unit row for each sentence."""
        grams = _count(sentences)
        grams.data = (1 + np.log(grams.data)) * self._rarity[grams.indices]
        norms = np.sqrt(np.add.reduceat(grams.data**2, grams.indptr[:-1]))
        grams.data /= np.repeat(norms, np.diff(grams.indptr))
        return grams

    def similarity(self, ours: Sequence[Words], theirs: Sequence[Words]) -> Matrix:
        grams = self.vectors([*ours, *theirs])
        return (grams[len(ours) :] @ grams[: len(ours)].T).toarray().T


def _count(sentences: Sequence[Words]) -> csr_array:
    """A row of hashed n-gram counts for each sentence, worked out for all of them at once."""
    padded = [f" {' '.join(words)} " for words in sentences]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(padded), dtype=np.int64), [len(text) for text in padded])
    hashes, keys = letters * _MIXER, []
    for size in range(2, _LONGEST + 1):
        hashes = ((hashes[:-1] ^ (hashes[:-1] >> 15)) + letters[size - 1 :]) * _MIXER
        rows = owners[size - 1 :]
        within_a_sentence = rows == owners[: len(rows)]
        keys.append((rows << _BUCKET_BITS | hashes >> (32 - _BUCKET_BITS))[within_a_sentence])
    cells, counts = np.unique(np.concatenate(keys), return_counts=True)
    starts = np.searchsorted(cells, np.arange(len(padded) + 1) << _BUCKET_BITS)
    columns = cells & ((1 << _BUCKET_BITS) - 1)
    return csr_array((counts.astype(np.float32), columns, starts), (len(padded), 1 << _BUCKET_BITS))
