"""How well an encoder sees a language, on the same sentences in several languages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from parlata.align.cache import open_encoder
from parlata.align.encoder import Encoder, Vectors
from parlata.errors import ParlataError, suggest
from parlata.io.files import read_lines
from parlata.io.tables import write_table
from parlata.sources.tabular.columns import SAMPLE_ROWS, headed
from parlata.sources.tabular.sheets import read_sheets
from parlata.text.tidy import tidy

MOST_LINES = 10_000  # Retrieval compares every line with every other.
_JOINED = (1, 2, 3)


def diagnose_encoder(
    texts: list[Path],
    languages: list[str],
    types: list[Path],
    types_column: str | None,
    encoder: Path,
    cache: Path,
    retrieval: Path,
    text_types: Path,
    threads: int,
) -> None:
    """The first language is the one studied; the second is its partner for the table of text types."""
    columns = [[tidy(line) for line in read_lines(path)] for path in texts]
    columns += [_types(path, types_column) for path in types] or [["all"] * len(columns[0])]
    *sides, labels = _full_rows(columns, [*texts, *types])
    with open_encoder(encoder, cache, threads) as model:
        ours, *others = map(model.embed, sides, languages)
        cosines = np.array([(ours * theirs).sum(axis=1) for theirs in others])
        nearest = Counter(cosines.argmax(axis=0).tolist())
        rows = (
            [
                code,
                *_figures(_found(ours, theirs), _found(theirs, ours), cosines[index].mean()),
                str(nearest[index]),
            ]
            for index, (code, theirs) in enumerate(zip(languages[1:], others, strict=True))
        )
        write_table(retrieval, ["language", "found_in_it", "found_from_it", "mean_cosine", "nearest"], rows)
        header = ["type", "joined", "pairs", "mean_cosine", "lowest_tenth"]
        write_table(text_types, header, _by_type(model, sides[:2], languages[:2], labels))


def _types(path: Path, column: str | None) -> list[str]:
    if column is None:
        return [tidy(line) for line in read_lines(path)]
    _, sheet = next(read_sheets(path))
    rows = [row.cells for row in sheet]
    for number, cells in enumerate(rows[:SAMPLE_ROWS]):
        if places := headed(column, cells):
            return ["".join(row[places[0] :][:1]) for row in rows[number + 1 :]]
    raise ParlataError(f"{path} has no column '{column}'. {suggest(column, rows[0] if rows else ())}")


def _full_rows(columns: list[list[str]], paths: list[Path]) -> list[list[str]]:
    """The columns without the rows in which any is empty."""
    lengths = [max((n for n, line in enumerate(column, start=1) if line), default=0) for column in columns]
    if len(set(lengths[: len(paths)])) > 1:
        listed = ", ".join(f"{path} has {length}" for path, length in zip(paths, lengths, strict=False))
        raise ParlataError(f"The diagnostic texts must be equally long, but {listed} lines.")
    rows = [row for row in zip(*columns, strict=False) if all(row)]
    if not 2 <= len(rows) <= MOST_LINES:
        raise ParlataError(f"{paths[0]}: the diagnostics take 2 to {MOST_LINES} full lines, not {len(rows)}.")
    return [list(column) for column in zip(*rows, strict=True)]


def _found(queries: Vectors, candidates: Vectors) -> float:
    """The share of lines whose translation is nearest. A repeat of the translation counts as it."""
    cosines = queries @ candidates.T
    return float((cosines.diagonal() >= cosines.max(axis=1) - 1e-6).mean())


def _by_type(
    model: Encoder, sides: list[list[str]], languages: list[str], labels: list[str]
) -> Iterator[list[str]]:
    """Joining runs of lines shows whether short ones, such as verse, align better merged."""
    lines = defaultdict(list)
    for index, label in enumerate(labels):
        lines[label].append(index)
    for label, indexes in sorted(lines.items()):
        for size in (size for size in _JOINED if size <= len(indexes)):
            runs = [indexes[start : start + size] for start in range(0, len(indexes) - size + 1, size)]
            joined = ([" ".join(side[index] for index in run) for run in runs] for side in sides)
            ours, theirs = map(model.embed, joined, languages)
            cosines = (ours * theirs).sum(axis=1)
            yield [label, str(size), str(len(runs)), *_figures(cosines.mean(), np.quantile(cosines, 0.1))]


def _figures(*values: float) -> list[str]:
    return [f"{value:.3f}" for value in values]
