"""Keep the encoder's token states on disk, so that a document that is aligned again costs little."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.align.cache import CachedEncoder
from parlata.align.encoder import Vectors
from parlata.align.monotonic.word_vectors import unit
from parlata.io.files import short_digest
from parlata.runtime.progress import progress

_TEXTS_PER_COMMIT = 512


class Encoded(NamedTuple):
    vector: Vectors
    states: Vectors  # (tokens, width), with unit rows. There are none with an encoder such as LASER.


class StateCache:
    """A state is stored in a byte a dimension, so a sentence takes some 25 KB."""

    def __init__(self, encoder: CachedEncoder, database: sqlite3.Connection) -> None:
        self.encoder, self._database = encoder, database
        database.execute("CREATE TABLE IF NOT EXISTS states (key TEXT PRIMARY KEY, tokens INT, states BLOB)")

    def fill(self, texts: Sequence[str], language: str) -> None:
        """Run the encoder on those that it has not seen. Large batches are quicker than small ones."""
        missing = sorted(
            {text for text in texts if not self._row("tokens", text, language)}, key=lambda x: (len(x), x)
        )
        starts = range(0, len(missing), _TEXTS_PER_COMMIT)
        for start in (
            progress(starts, f"Embedding {language}", unit_scale=_TEXTS_PER_COMMIT) if missing else ()
        ):
            chunk = missing[start : start + _TEXTS_PER_COMMIT]
            rows = [
                (self._key(text, language), len(found.states), _bytes(found.states))
                for text, found in zip(chunk, self.encoder.embed_tokens(chunk, language), strict=True)
            ]
            with self._database:
                self._database.executemany("INSERT OR IGNORE INTO states VALUES (?, ?, ?)", rows)

    def encode(self, texts: Sequence[str], language: str) -> list[Encoded]:
        self.fill(texts, language)
        rows = (self._row("tokens, states", text, language) for text in texts)
        states = (
            np.frombuffer(stored, np.int8).reshape(tokens, -1 if tokens else 0) for tokens, stored in rows
        )
        vectors = self.encoder.embed(texts, language)
        return [
            Encoded(vector, unit(x.astype(np.float32))) for vector, x in zip(vectors, states, strict=True)
        ]

    def _key(self, text: str, language: str) -> str:
        return short_digest(self.encoder.identity, language, text)

    def _row(self, columns: str, text: str, language: str) -> tuple[int, bytes]:
        query = f"SELECT {columns} FROM states WHERE key = ?"
        return self._database.execute(query, (self._key(text, language),)).fetchone()


def _bytes(states: Vectors) -> bytes:
    return (
        np.rint(states * 127 / abs(states).max(axis=1, keepdims=True, initial=1e-9)).astype(np.int8).tobytes()
    )
