"""Keep embeddings on disk, so that no text is embedded twice."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from parlata.align.encoder import Encoder, TokenEncoder, Tokens, Vectors, load_encoder, without_tokens
from parlata.align.word_cosines import MAX_WORDS, word_spans, word_vectors
from parlata.io.files import short_digest
from parlata.io.tables import Languages
from parlata.runtime.progress import progress

log = logging.getLogger(__name__)
_TEXTS_PER_COMMIT = 1024
_PAIRS_PER_COMMIT = 512  # Their tokens take about 100 MB.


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

    def word_cosines(self, pairs: Sequence[tuple[str, str]], languages: Languages) -> list[Vectors]:
        """For each pair, a row for each of our `word_spans` and a column for each of theirs."""
        words = {pair: [word_spans(text)[:MAX_WORDS] for text in pair] for pair in pairs}
        keys = {pair: short_digest(self.identity, *languages, *pair, str(words[pair])) for pair in words}
        stored = {pair: self._look_up(key) for pair, key in keys.items()}
        missing = sorted((pair for pair in stored if not stored[pair]), key=lambda pair: len(pair[0]))
        for start in range(0, len(missing), _PAIRS_PER_COMMIT):
            chunk = missing[start : start + _PAIRS_PER_COMMIT]
            ours, theirs = map(self._word_vectors, zip(*chunk, strict=True), languages)
            for pair in chunk:
                stored[pair] = (ours[pair[0]] @ theirs[pair[1]].T).astype(np.float16).tobytes()
            self._store((keys[pair], stored[pair]) for pair in chunk)
        return [
            np.frombuffer(stored[pair], np.float16).reshape(len(words[pair][0]), -1).astype(np.float32)
            for pair in pairs
        ]

    def _word_vectors(self, texts: Sequence[str], language: str) -> dict[str, Vectors]:
        distinct = list(dict.fromkeys(texts))
        return dict(
            zip(distinct, map(word_vectors, distinct, self.embed_tokens(distinct, language)), strict=True)
        )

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
