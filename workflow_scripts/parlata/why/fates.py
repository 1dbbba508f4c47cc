"""What became of a text that was found, in a sentence."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from parlata.io.tables import FLAW, read_header
from parlata.people.review.verdicts import FIXED, NAMED_IN, REVIEWER, TABLE
from parlata.why.found import ALIGNED, ALONE, DRAWN, KEPT, LEFT_OUT, OUTSIDE, Found
from parlata.why.search import lines_with

_LEAKS = {
    "same": "it repeats",
    "changed": "but for a word or two, it repeats",
    "contains": "it contains",
    "part": "it is part of",
}
_SETS = {"test": "test set", "valid": "validation set"}


class End(StrEnum):
    """Of a text's several copies, the first in this order decides what the user can do."""

    FROZEN = "held out"
    TRAINED = "in training"
    GUARDED = "kept out of training"
    UNBUILT = "not built yet"
    REJECTED = "rejected"
    OUTSIDE = "in a test set"
    UNPAIRED = "in no pair"


class Fate(NamedTuple):
    end: End
    told: str


def fate_of(found: Found) -> Fate:
    row = found.row
    if found.stage == OUTSIDE:
        return Fate(End.OUTSIDE, f"It is in the outside test set {found.source}.")
    if found.stage == LEFT_OUT:
        return Fate(End.UNPAIRED, f"The reader left it out, as: {row['reason']}.")
    if found.stage == ALONE:
        return _alone(found)
    if found.stage == ALIGNED:
        return Fate(End.UNBUILT, "It is paired, and has not been cleaned yet.")
    if found.stage in (KEPT, DRAWN):
        return _in_corpus(found)
    return Fate(End.REJECTED, _rejected(row["reason"], row["detail"]))


def _rejected(reason: str, detail: str) -> str:
    said = {
        TABLE: f"It was dropped by {detail}",
        REVIEWER: f"A reviewer rejected it in {detail}",
        "overlaps_reviewed": f"It gave way to another pair with its sentences, which {detail} keeps",
        "duplicate": f"It is a duplicate: {detail}",
    }
    return said.get(reason, f"It was rejected as {reason}: {detail}").removesuffix(".") + "."


def _removed(row: dict[str, str]) -> Fate:
    if row["reason"] == "held_out_document":
        return Fate(
            End.GUARDED, "It is kept out of training: its document is held out for validation or test."
        )
    if row["reason"] != "leak":
        return Fate(End.REJECTED, _rejected(row["reason"], row["detail"]))
    kind, name, line = row["detail"].split(": ", 2)
    corpus, _, part = name.rpartition(" ")
    held_out = f"{corpus} {_SETS[part]}" if corpus else f"test set {name}"
    return Fate(
        End.GUARDED, f"It is kept out of training: {_LEAKS[kind]} this line of the {held_out}: {line}"
    )


def _in_corpus(found: Found) -> Fate:
    pair = next(pair for pair in found.corpora.pairs if set(pair) == set(found.texts))
    corpus, id = "-".join(pair), found.row["id"]
    folder = Path(found.corpora.folder, "corpus", corpus)
    for part, name in _SETS.items():
        if any(x["source"] == found.source for x in _rows(folder / f"{part}.tsv", "id", id)):
            return Fate(End.FROZEN, f"It is in the frozen {name} of {corpus}.")
    named = [
        name
        for name in found.corpora.entry.training_sets
        if any(x["source"] == found.source for x in _rows(folder / f"train.{name}.tsv", "id", id))
    ]
    also = f" The training sets with it: {', '.join(named)}." if named else ""
    for row in (x for table in ("removed", "train") for x in _rows(folder / f"{table}.tsv", "id", id)):
        if row["source"] == found.source:
            end, told = (
                _removed(row) if "reason" in row else (End.TRAINED, f"It is a training pair of {corpus}.")
            )
            return Fate(end, told + also)
    return Fate(End.UNBUILT, "Cleaning kept it, and the corpus has not been built since.")


def _alone(found: Found) -> Fate:
    source = found.corpora.sources[found.source]
    if flaw := found.row.get(FLAW):
        return Fate(End.UNPAIRED, f"The reader doubted it ({flaw}), and it is in no pair.")
    if not Path(found.corpora.folder, "sources", found.source, "aligned.tsv").exists():
        return Fate(End.UNBUILT, "It was read, and the run has not got further.")
    unpaired = "No translation was found for it. " if source.partner else ""
    folder = Path(found.corpora.folder, "corpus")
    if not (folder / "mono.tsv").exists():
        return Fate(
            End.UNPAIRED if unpaired else End.UNBUILT, f"{unpaired}The corpus has not been built yet."
        )
    for row in (
        x for table in ("mono", "mono.removed") for x in _rows(folder / f"{table}.tsv", "text", found.matched)
    ):
        if row["source"] == found.source:
            found.row |= row
            if "reason" not in row:
                end, told = End.TRAINED, "It is kept as monolingual text."
            elif row["reason"] == FIXED:
                end, told = (
                    End.TRAINED,
                    f"It is monolingual text, fixed by {row[NAMED_IN]}: {row['detail']}",
                )
            else:
                end, told = _removed(row)
            return Fate(End.UNPAIRED if unpaired and end != End.GUARDED else end, unpaired + told)
    cause = "a wiki's repeated templates are left out, and its partner's articles are only sampled"
    cause = cause if source.type == "wikipedia" else "the corpus has not been built since"
    return Fate(End.UNPAIRED, f"{unpaired}It is not among the monolingual text: {cause}.")


def _rows(table: Path, column: str, cell: str) -> Iterator[dict[str, str]]:
    for line in lines_with(table, cell):
        row = dict(zip(read_header(table), line.split("\t"), strict=True))
        if row[column] == cell:
            yield row
