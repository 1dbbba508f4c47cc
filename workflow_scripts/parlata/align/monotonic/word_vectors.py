"""Vectors for single words, from an encoder's input layer. They cost a look-up, not a run of the model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parlata.align.encoder import Vectors, load_tokenizer


def unit(vectors: Vectors) -> Vectors:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))


class WordVectors:
    """Of no dimensions for an encoder that has no token vectors, such as LASER."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._table = np.zeros((0, 0), np.int8)
        if (folder / "tokens.npy").exists():
            self._table = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))

    def __call__(self, words: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(words), self._table.shape[1]), np.float32)
        if self._table.size:
            pieces = load_tokenizer(self._folder).encode_batch(list(words), add_special_tokens=False)
            for row, word in enumerate(pieces):
                # A long piece says more about its word than a short one.
                lengths = np.array([end - start for start, end in word.offsets], np.float32)
                vectors[row] = lengths @ self._table[word.ids]
        return unit(vectors)
