"""The job that gives the pairs of a noisy table the miner's score."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from shutil import copyfile

from parlata.align.cache import open_encoder
from parlata.align.mining.check import Checked
from parlata.align.mining.comparable import Rows
from parlata.align.mining.miner import mine
from parlata.io.tables import Pair, extra_columns, read_pairs, table_languages, write_pairs
from parlata.text import unmatched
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
    max_per_template: int | None = None,
    trusted: list[Path] | None = None,
) -> None:
    """Rows keep their order. A score that the table had moves to the column `given_score`."""
    languages, extra = table_languages(table_links), extra_columns(table_links)
    pairs = list(read_pairs(table_links))
    blocks = in_blocks(pair.texts for pair in pairs)
    known = [pair.texts for table in trusted or [] for pair in read_pairs(table, languages)]
    with open_encoder(encoder, cache, threads) as model:
        found = mine(blocks, languages, model, known, max_per_template)
    checked = {blocks[each.link.text].pair(each.link.row, each.link.column): each for each in found}
    if any(pair.score is not None for pair in pairs):
        extra.append("given_score")
    columns = list(dict.fromkeys([*extra, *unmatched.COLUMNS]))
    write_pairs(links, languages, (_rescored(pair, checked[pair.texts]) for pair in pairs), columns)
    copyfile(table_mono, mono)
    copyfile(table_notes, notes)


def in_blocks(rows: Iterable[tuple[str, str]]) -> list[Rows]:
    distinct = _alike_together(list(dict.fromkeys(rows)))
    blocks = (distinct[start : start + _BLOCK] for start in range(0, len(distinct), _BLOCK))
    return [Rows(*zip(*block, strict=True)) for block in blocks]


def _alike_together(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Sorted by the rarest word that a row shares with others. Random rows would be too easy as rivals."""
    words = [set(folded_words(" ".join(row))) for row in rows]
    holding = Counter(chain.from_iterable(words))
    subjects = [min(((holding[w], w) for w in row if holding[w] > 2), default=(0, "")) for row in words]
    return [row for _, row in sorted(zip(subjects, rows, strict=True))]


def _rescored(pair: Pair, checked: Checked) -> Pair:
    pair.extra["given_score"] = "" if pair.score is None else f"{pair.score:.4f}"
    pair.extra.update(zip(unmatched.COLUMNS, checked.unmatched, strict=True))
    pair.score = checked.link.score
    return pair
