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

    def __call__(self, words: Sequence[str]) -> Vectors:
        path = self._folder / "tokens.npy"
        if not path.exists():
            return np.zeros((len(words), 0), np.float32)
        layout = np.load(path, mmap_mode="r")
        width = layout.shape[1]
        vectors = np.zeros((len(words), width), np.float32)
        tokenised = load_tokenizer(self._folder).encode_batch(list(words), add_special_tokens=False)
        # Rows are read one by one: through the memory map, a book would bring in the whole table.
        with path.open("rb", buffering=0) as table:
            for vector, word in zip(vectors, tokenised, strict=True):
                for token, (start, end) in zip(word.ids, word.offsets, strict=True):
                    table.seek(layout.offset + token * width)
                    # A long piece says more about its word than a short one.
                    vector += np.float32(end - start) * np.frombuffer(table.read(width), np.int8)
        return unit(vectors)
