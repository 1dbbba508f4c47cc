"""Keep embeddings on disk, so that no text is embedded twice."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from parlata.align.encoder import Encoder, TokenEncoder, Tokens, Vectors, load_encoder, without_tokens
from parlata.io.files import short_digest
from parlata.runtime.progress import progress

log = logging.getLogger(__name__)
_TEXTS_PER_COMMIT = 1024


class CachedEncoder:
    """An encoder that asks the one it wraps only for texts that it has not seen."""

    def __init__(self, encoder: Encoder, database: sqlite3.Connection) -> None:
        self._encoder, self._database = encoder, database
        self.identity, self.dimension = encoder.identity, encoder.dimension
        self.embedded = 0
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        keys = {text: short_digest(self.identity, language, text) for text in texts}
        stored = {text: self._look_up(key) for text, key in keys.items()}
        missing = sorted((text for text, vector in stored.items() if not vector), key=len)
        for start in progress(
            range(0, len(missing), _TEXTS_PER_COMMIT), f"Embedding {language}", unit_scale=_TEXTS_PER_COMMIT
        ):
            chunk = missing[start : start + _TEXTS_PER_COMMIT]
            # Fresh vectors are rounded like stored ones, so a warm run equals a cold one.
            fresh = self._encoder.embed(chunk, language).astype(np.float16)
            stored.update(zip(chunk, (vector.tobytes() for vector in fresh), strict=True))
            self._store((keys[text], stored[text]) for text in chunk)
        self.embedded += len(missing)
        vectors = np.frombuffer(b"".join(stored[text] for text in texts), np.float16)
        return vectors.reshape(len(texts), self.dimension).astype(np.float32)

    def embed_tokens(self, texts: Sequence[str], language: str) -> list[Tokens]:
        """Token states are too large to keep: only the texts' vectors are stored, for `embed`."""
        if not isinstance(self._encoder, TokenEncoder):
            return without_tokens(self.embed(texts, language))
        found = self._encoder.embed_tokens(texts, language)
        self._store(
            (short_digest(self.identity, language, text), tokens.vector.astype(np.float16).tobytes())
            for text, tokens in zip(texts, found, strict=True)
        )
        self.embedded += len(texts)
        return found

    def _store(self, rows: Iterable[tuple[str, bytes]]) -> None:
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _look_up(self, key: str) -> bytes:
        row = self._database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return row[0] if row else b""


@contextmanager
def open_encoder(folder: Path, cache: Path, threads: int) -> Iterator[CachedEncoder]:
    """The prepared encoder in `folder`. Each job has its own `cache` file: shared disks lock badly."""
    cache.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache, timeout=60)) as database:
        encoder = CachedEncoder(load_encoder(folder, threads), database)
        yield encoder
    log.info("Embedded %d new texts with %s", encoder.embedded, encoder.identity)
