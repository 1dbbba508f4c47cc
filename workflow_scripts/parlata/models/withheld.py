"""Which of a model's files would give withheld text away."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from parlata.corpus.permissions import Permissions
from parlata.io.files import file_digest, read_json
from parlata.io.tables import read_pairs, read_table, table_languages
from parlata.models.known_words import WORDS_FILE, lower_case_words
from parlata.models.phrases import PHRASES, PHRASES_RECORD
from parlata.models.vocabulary import Vocabulary

_RESPELLED_AT_ONCE = 10_000


def withheld_files(model: Path, permissions: Permissions, tables: list[Path], mono: Path) -> list[str]:
    """Its sources' names would not tell: a model can be older than the files that they now stand for."""
    checks = {WORDS_FILE: _words_are_free, PHRASES: _phrases_are_free}
    present = (name for name in checks if (model / name).exists())
    return [name for name in present if not checks[name](model, permissions, tables, mono)]


def _phrases_are_free(model: Path, permissions: Permissions, tables: list[Path], mono: Path) -> bool:
    """They were learned from the present tables, and every row that they read may be released."""
    learned = read_json(model / PHRASES / PHRASES_RECORD)
    training_sets = (path for table in tables for path in table.parent.glob("train*.tsv"))
    present = {file_digest(path): path for path in (*training_sets, mono)}
    read = [present.get(digest) for digest in learned["tables"].values()]
    sources = {count["source"] for count in learned["data"]}
    pairs = (pair for table in read if table and table != mono for pair in read_pairs(table))
    return (
        all(read)
        and all(permissions.permits(count["source"]) for count in learned["monolingual"])
        and all(permissions.origin(pair) for pair in pairs if pair.extra["source"] in sources)
    )


def _words_are_free(model: Path, permissions: Permissions, tables: list[Path], mono: Path) -> bool:
    """Text that may be released now has every one of them."""
    vocabulary = Vocabulary.of_folder(model)
    for code, listed in read_json(model / WORDS_FILE).items():
        lacking, texts = set(listed), _permitted_texts(code, permissions, tables, mono)
        while lacking and (chunk := list(islice(texts, _RESPELLED_AT_ONCE))):
            lacking.difference_update(*map(lower_case_words, vocabulary.spelled(chunk, code)))
        if lacking:
            return False
    return True


def _permitted_texts(code: str, permissions: Permissions, tables: list[Path], mono: Path) -> Iterator[str]:
    for table in tables:
        if code in (languages := table_languages(table)):
            side = languages.index(code)
            yield from (pair.texts[side] for pair in read_pairs(table) if permissions.origin(pair))
    for row in read_table(mono):
        if row["language"] == code and permissions.permits(row["source"]):
            yield row["text"]
