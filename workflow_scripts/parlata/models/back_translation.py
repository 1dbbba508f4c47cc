"""Translate one shard of monolingual text backwards, and score the pairs forwards."""

import logging
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from parlata.errors import ParlataError
from parlata.io.files import file_digest, read_json, remove, short_digest, write_json, written_aside
from parlata.io.tables import Languages, Pair, write_pairs
from parlata.models.data.sample import sentences_in
from parlata.models.decoder import Decoder
from parlata.models.vocabulary import RECORD
from parlata.runtime.orphans import sole_writer
from parlata.runtime.progress import progress

log = logging.getLogger(__name__)
_SENTENCES_IN_A_SAVE = 500


def back_translate(
    mono: Path,
    translator: Path,
    scorer: Path,
    direction: Languages,
    limit: int | None,
    beam: int,
    shard: tuple[int, int],
    checkpoints: Path,
    code: str,
    threads: int,
    pairs: Path,
) -> None:
    """`direction` is that of training, so the real text is its target. `shard` is, say, 2 of 4."""
    rows = sentences_in(mono, direction[1], limit)[shard[0] - 1 :: shard[1]]
    real = [row["text"] for row in rows]
    decoder = cache(partial(Decoder, threads=threads))
    saves: list[Path] = []

    def resumed(model: Path, label: str, work: Callable[..., list[Any]], *columns: list[str]) -> list[Any]:
        """A save is named by its model, settings and text, so that it can never stand for other work."""
        results = []
        settings = code, label, file_digest(model / RECORD), *direction, str(beam)
        for start in progress(range(0, len(real), _SENTENCES_IN_A_SAVE), label):
            chunks = [column[start : start + _SENTENCES_IN_A_SAVE] for column in columns]
            saves.append(checkpoints / f"{short_digest(*settings, *map(repr, chunks))}.json")
            if (done := _saved(saves[-1])) is not None:
                log.info("%s: sentences from %d on were saved earlier", label, start + 1)
            else:
                done = work(decoder(model), *chunks)
                with written_aside(saves[-1]) as aside:
                    write_json(aside, done)
            results += done
        return results

    backwards = partial(Decoder.translate, direction=direction[::-1], beam=beam)
    forwards = partial(Decoder.score, direction=direction)
    with sole_writer(checkpoints):
        synthetic = resumed(translator, "Back-translating", backwards, real)
        if scorer != translator:
            decoder.cache_clear()  # Two large models may not fit together.
        scores = resumed(scorer, "Forward scoring", forwards, synthetic, real)
    made = (
        Pair(source, row["text"], row["document"], "", score, {"source": row["source"]})
        for source, row, score in zip(synthetic, rows, scores, strict=True)
    )
    write_pairs(pairs, direction, made, ["source"])
    for stale in {*checkpoints.glob("*")} - {*saves}:
        remove(stale)


def _saved(path: Path) -> list[Any] | None:
    try:
        return read_json(path) if path.exists() else None
    except ParlataError:
        log.warning("%s is damaged, so its sentences are done again", path)
        return None
