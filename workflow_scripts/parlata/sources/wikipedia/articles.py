"""The files in which reading and mining meet: articles as JSONL, and the links between two wikis."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.io.files import read_lines, write_lines

# The columns of the table that pairs the articles: the two page ids.
LINK_COLUMNS = ("id", "partner_id")


class Article(NamedTuple):
    id: str
    revision: str
    title: str
    sentences: list[str]


def write_articles(path: Path, articles: Iterable[Article]) -> None:
    write_lines(path, (json.dumps(article._asdict(), ensure_ascii=False) for article in articles))


def read_articles(path: Path) -> Iterator[Article]:
    return (Article(**json.loads(line)) for line in read_lines(path))
