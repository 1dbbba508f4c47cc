"""The files in which stages meet: TSV tables, the pair table and monolingual JSONL."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from parlata.errors import ParlataError
from parlata.io.files import LONGEST_LINE, read_lines, short_digest, write_lines
from parlata.io.notes import Notes
from parlata.text.tidy import without_invisible_spaces

Languages = tuple[str, str]
Objection = tuple[str, str]  # A reason, and its detail.
PROVENANCE = ("id", "document", "location", "score")
REJECTION = ("reason", "detail")
FLAW = "flaw"  # A column of aligned.tsv in which a reader objects to a pair: "reason: detail".


@contextmanager
def table_writer(path: Path, header: Sequence[str]) -> Iterator[Callable[[Sequence[str]], None]]:
    """Yield a function that appends a row to a new table: UTF-8 TSV with no quoting."""
    with path.open("w", encoding="utf-8", newline="\n") as file:

        def write(cells: Sequence[str]) -> None:
            line = "\t".join(cells)
            if line.count("\t") != len(header) - 1 or "\n" in line or "\r" in line:
                raise ValueError(f"{cells!r} does not fit the columns {header!r}")
            file.write(line + "\n")

        write(header)
        yield write


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with table_writer(path, header) as write:
        for row in rows:
            write(row)


def read_header(path: Path) -> list[str]:
    return next(read_lines(path), "").split("\t")


def count_rows(path: Path) -> int:
    return sum(1 for _ in read_lines(path)) - 1


def read_table(path: Path) -> Iterator[dict[str, str]]:
    lines = read_lines(path)
    header = next(lines, "").split("\t")
    for number, line in enumerate(lines, start=2):
        cells = line.split("\t")
        if len(cells) != len(header):
            raise ParlataError(f"{path}, line {number}: {len(cells)} cells under {len(header)} columns.")
        yield dict(zip(header, cells, strict=True))


@dataclass(slots=True)
class Pair:
    """Two texts that translate each other, and where they were found.

    Pairs of one `document` stay on one side of a split. `extra` holds any further columns.
    """

    text: str
    partner_text: str
    document: str = ""
    location: str = ""
    score: float | None = None
    extra: dict[str, str] = field(default_factory=dict)

    @property
    def texts(self) -> tuple[str, str]:
        return self.text, self.partner_text

    @property
    def id(self) -> str:
        """Depends on the two texts as they look, so it survives re-alignment and reordering."""
        return short_digest(*sorted(map(without_invisible_spaces, self.texts)))


def file_of(document: str) -> str:
    """A pair's document without its part, whose number can change: `book.pdf` for `book.pdf#3`."""
    return document.rpartition("#")[0] or document


@contextmanager
def pair_writer(
    path: Path, languages: Languages, extra: Sequence[str] = ()
) -> Iterator[Callable[[Pair], None]]:
    """Yield a function that appends a pair to a new pair table with these `extra` columns."""
    with table_writer(path, [*PROVENANCE, *languages, *extra]) as write:

        def write_pair(pair: Pair) -> None:
            score = "" if pair.score is None else f"{pair.score:.4f}"
            further = (pair.extra.get(column, "") for column in extra)
            write([pair.id, pair.document, pair.location, score, *pair.texts, *further])

        yield write_pair


@contextmanager
def pair_sorter(
    kept: Path, lost: Path, languages: Languages, extra: Sequence[str], notes: Notes
) -> Iterator[Callable[[Pair, Objection | None], None]]:
    """Yield a function that counts a pair and writes it to `kept` or, with an objection, to `lost`."""
    with (
        pair_writer(kept, languages, extra) as keep,
        pair_writer(lost, languages, [*extra, *REJECTION]) as lose,
    ):

        def sort(pair: Pair, objection: Objection | None) -> None:
            notes.count("pairs", objection[0] if objection else "kept")
            if objection:
                pair.extra.update(zip(REJECTION, objection, strict=True))
            (lose if objection else keep)(pair)

        yield sort


def write_pairs(path: Path, languages: Languages, pairs: Iterable[Pair], extra: Sequence[str] = ()) -> None:
    with pair_writer(path, languages, extra) as write:
        for pair in pairs:
            write(pair)


def table_languages(path: Path) -> Languages:
    """The names of a pair table's two text columns."""
    first, second = read_header(path)[len(PROVENANCE) : len(PROVENANCE) + 2]
    return first, second


def extra_columns(path: Path) -> list[str]:
    return read_header(path)[len(PROVENANCE) + 2 :]


def read_pairs(path: Path, languages: Languages | None = None) -> Iterator[Pair]:
    """A pair table's rows, with their sides in the order of `languages` if that is given."""
    language, partner = languages or table_languages(path)
    for row in read_table(path):
        _, document, location, score = map(row.pop, PROVENANCE)
        yield Pair(
            row.pop(language), row.pop(partner), document, location, float(score) if score else None, row
        )


def reference_column(language: str, number: int) -> str:
    """The column of a test set's second or later reference."""
    return f"{language}.{number}"


def read_versions(path: Path, language: str) -> list[list[str]]:
    """For each row of a test set, its text in this language and then any further references."""
    columns = [name for name in read_header(path) if name.partition(".")[0] == language]
    return [[row[name] for name in columns if row[name]] for row in read_table(path)]


def read_sources(table: Path, direction: Languages) -> list[str]:
    return [versions[0] for versions in read_versions(table, direction[0])]


class MonoText(NamedTuple):
    """A document's text in one language. A line break in `text` always ends a sentence."""

    id: str
    title: str
    language: str
    text: str


def write_mono(path: Path, texts: Iterable[MonoText]) -> None:
    parts = (text._replace(text=part) for text in texts for part in _short_parts(text.text))
    write_lines(path, (json.dumps(part._asdict(), ensure_ascii=False) for part in parts))


def _short_parts(text: str) -> Iterator[str]:
    """Cut between lines, so that a long document does not make a record that `read_lines` refuses."""
    start = 0
    while (end := text.find("\n", start + LONGEST_LINE // 10)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def read_mono(path: Path) -> Iterator[MonoText]:
    return (MonoText(**json.loads(line)) for line in read_lines(path))
