"""The job that gives the pairs of a noisy table the miner's score."""

from collections import Counter
from itertools import chain
from pathlib import Path
from shutil import copyfile

from parlata.align.cache import open_encoder
from parlata.align.mining.comparable import Rows
from parlata.align.mining.miner import mine
from parlata.io.tables import Pair, extra_columns, read_pairs, table_languages, write_pairs
from parlata.text.keys import folded_words

_BLOCK = 50  # Rows that are each other's rivals.


def rescore_table(
    table_links: Path,
    table_mono: Path,
    table_notes: Path,
    encoder: Path,
    cache: Path,
    links: Path,
    mono: Path,
    notes: Path,
    threads: int,
) -> None:
    """Rows keep their order. A score that the table had moves to the column `given_score`."""
    languages, extra = table_languages(table_links), extra_columns(table_links)
    pairs = list(read_pairs(table_links))
    distinct = _alike_together(list(dict.fromkeys(pair.texts for pair in pairs)))
    blocks = [distinct[start : start + _BLOCK] for start in range(0, len(distinct), _BLOCK)]
    with open_encoder(encoder, cache, threads) as model:
        found = mine([Rows(*zip(*block, strict=True)) for block in blocks], languages, model)
    scores = {blocks[link.text][link.row]: link.score for link in found}
    if any(pair.score is not None for pair in pairs):
        extra.append("given_score")
    write_pairs(links, languages, (_rescored(pair, scores[pair.texts]) for pair in pairs), extra)
    copyfile(table_mono, mono)
    copyfile(table_notes, notes)


def _alike_together(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Sorted by the rarest word that a row shares with others. Random rows would be too easy as rivals."""
    words = [set(folded_words(" ".join(row))) for row in rows]
    holding = Counter(chain.from_iterable(words))
    subjects = [min(((holding[w], w) for w in row if holding[w] > 2), default=(0, "")) for row in words]
    return [row for _, row in sorted(zip(subjects, rows, strict=True))]


def _rescored(pair: Pair, score: float) -> Pair:
    pair.extra["given_score"] = "" if pair.score is None else f"{pair.score:.4f}"
    pair.score = score
    return pair
