"""The aligner's result: consecutive sentences of one text, and those of the other that translate them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.io.files import read_json, write_json


class Link(NamedTuple):
    ours: range
    theirs: range
    probability: float


def linked(links: Sequence[Link]) -> tuple[set[int], set[int]]:
    """The sentences of each side that are in these links."""
    return {i for link in links for i in link.ours}, {j for link in links for j in link.theirs}


def write_links(path: Path, documents: Sequence[Sequence[Link]]) -> None:
    write_json(
        path, [[(*_ends(x.ours), *_ends(x.theirs), x.probability) for x in links] for links in documents]
    )


def read_links(path: Path) -> list[list[Link]]:
    return [[Link(range(*x[:2]), range(*x[2:4]), x[4]) for x in rows] for rows in read_json(path)]


def _ends(span: range) -> tuple[int, int]:
    return span.start, span.stop
