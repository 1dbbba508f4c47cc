"""Which of a model's files would give withheld text away."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from parlata.corpus.permissions import Permissions
from parlata.io.files import read_json
from parlata.io.tables import read_pairs, read_table, table_languages
from parlata.models.known_words import WORDS_FILE, lower_case_words
from parlata.models.vocabulary import Vocabulary

_RESPELLED_AT_ONCE = 10_000


def withheld_files(model: Path, permissions: Permissions, tables: list[Path], mono: Path) -> list[str]:
    """The list of words, unless text that may be released now has every one of them.

    Its sources' names would not tell: a model can be older than the files that they now stand for.
    """
    if not (model / WORDS_FILE).exists():
        return []
    vocabulary = Vocabulary.of_folder(model)
    for code, listed in read_json(model / WORDS_FILE).items():
        lacking, texts = set(listed), _permitted_texts(code, permissions, tables, mono)
        while lacking and (chunk := list(islice(texts, _RESPELLED_AT_ONCE))):
            lacking.difference_update(*map(lower_case_words, vocabulary.spelled(chunk, code)))
        if lacking:
            return [WORDS_FILE]
    return []


def _permitted_texts(code: str, permissions: Permissions, tables: list[Path], mono: Path) -> Iterator[str]:
    for table in tables:
        if code in (languages := table_languages(table)):
            side = languages.index(code)
            yield from (pair.texts[side] for pair in read_pairs(table) if permissions.origin(pair))
    for row in read_table(mono):
        if row["language"] == code and permissions.permits(row["source"]):
            yield row["text"]
