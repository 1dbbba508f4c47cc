"""The conditions under which a test set is scored: spelling spaces, references and subsets of its lines."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, get_args

from parlata.errors import ParlataError
from parlata.evaluate.columns import ALL
from parlata.io.notes import Notes
from parlata.text.spelling import Space, spaces


class Selection(NamedTuple):
    references: str
    reference: int | None  # Its place in a row, or None for all together.
    subset: str
    lines: list[int]

    @property
    def is_whole(self) -> bool:
        return self.references == self.subset == ALL

    def references_of(self, rows: list[list[str]]) -> list[list[str]]:
        """For every line, so that counts keep their places. One that lacks it is not in `lines`."""
        return rows if self.reference is None else [row[self.reference :][:1] or row for row in rows]


def spaces_to_score(language: str, writes: Mapping[str, Space]) -> dict[Space, list[str]]:
    """Each space with its systems. Normalising loses information, so some outputs cannot go back."""
    wanted = {*spaces(language), *writes.values()}
    reach = {"full": {"full", "folded"}, "tokenized": {"tokenized"}}
    return {
        space: [name for name, own in writes.items() if space in reach.get(own, wanted)]
        for space in get_args(Space)
        if space in wanted
    }


def selections(
    table: Path, references: list[list[str]], names: list[str], seen: Mapping[str, set[int]], notes: Notes
) -> Iterator[Selection]:
    """First every reference and every line; then the references apart, and the unseen lines."""
    every = list(range(len(references)))
    yield Selection(ALL, None, ALL, every)

    most = max(map(len, references))
    complete = [line for line in every if len(references[line]) == most]
    if names and len(names) != most:
        raise ParlataError(
            f"The config names {len(names)} references ({', '.join(names)}), but {table} has {most}."
        )
    if names and complete != every:
        notes.warnings.append(f"Only the {len(complete)} lines that have every reference score them apart.")
    if most > 1 and (names or complete == every):
        for index, name in enumerate(names or map(str, range(1, most + 1))):
            yield Selection(name, index, ALL if complete == every else "complete", complete)

    for name, lines in seen.items():
        if lines:
            notes.warnings.append(f"{name} was trained on {len(lines)} of the {len(every)} test lines.")
    anyone = set().union(*seen.values())
    subsets = {f"unseen_by_{name}": lines for name, lines in seen.items() if lines and lines != anyone}
    for subset, lines in ({"unseen": anyone} | subsets if seen else {}).items():
        if unseen := [line for line in every if line not in lines]:
            yield Selection(ALL, None, subset, unseen)
