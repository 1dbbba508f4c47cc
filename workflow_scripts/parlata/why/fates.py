"""What became of a text that was found, in a sentence."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from parlata.corpus.training import Gate
from parlata.io.tables import FLAW, read_header
from parlata.people.review.verdicts import FIXED, NAMED_IN, REVIEWER, TABLE
from parlata.text.sentences import split_sentences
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


def guard_against(found: Found) -> str | None:
    """Why the guard would stop a rejected pair if it were kept."""
    corpora = found.corpora
    tables = {name: Path(path) for name, path in corpora.held_out().items() if Path(path).exists()}
    documents = (Path(corpora.table(pair, "held_out_documents.txt")) for pair in corpora.pairs)
    gate = Gate(list(tables.values()), list(tables), list(filter(Path.exists, documents)))
    objection = gate.objection(tuple(found.texts.values()), found.document, found.source)
    return _guarded(*objection) if objection else None


def _guarded(reason: str, detail: str) -> str:
    if reason == "held_out_document":
        return "its part of the source is held out for validation or test."
    kind, name, line = detail.split(": ", 2)
    corpus, _, part = name.rpartition(" ")
    held_out = f"{corpus} {_SETS[part]}" if corpus else f"test set {name}"
    return f"{_LEAKS[kind]} this line of the {held_out}: {line}"


def _removed(row: dict[str, str]) -> Fate:
    if row["reason"] in ("held_out_document", "leak"):
        return Fate(End.GUARDED, f"It is kept out of training: {_guarded(row['reason'], row['detail'])}")
    return Fate(End.REJECTED, _rejected(row["reason"], row["detail"]))


def _in_corpus(found: Found) -> Fate:
    pair = next((pair for pair in found.corpora.pairs if set(pair) == set(found.texts)), ())
    corpus = "-".join(pair)

    def row_in(table: str) -> dict[str, str]:
        return _row(found, f"{corpus}/{table}.tsv", "id", found.row["id"])

    for part, name in _SETS.items():
        if row_in(part):
            return Fate(End.FROZEN, f"It is in the frozen {name} of {corpus}.")
    if row := row_in("removed"):
        end, told = _removed(row)
    elif row_in("train"):
        end, told = End.TRAINED, f"It is a training pair of {corpus}."
    else:
        return Fate(End.UNBUILT, "Cleaning kept it, and the corpus has not been built since.")
    named = [name for name in found.corpora.entry.training_sets if row_in(f"train.{name}")]
    return Fate(end, f"{told} The training sets that have it: {', '.join(named)}." if named else told)


def _alone(found: Found) -> Fate:
    source, folder = found.corpora.sources[found.source], Path(found.corpora.folder)
    if flaw := found.row.get(FLAW):
        return Fate(End.UNPAIRED, f"The reader doubted it ({flaw}), and it is in no pair.")
    if not (folder / "sources" / found.source / "aligned.tsv").exists():
        return Fate(End.UNBUILT, "It was read, and the run has not got further.")
    ((code, text),) = found.texts.items()
    sentence = split_sentences(text, code)[0]
    row = _row(found, "mono.tsv", "text", sentence) or _row(found, "mono.removed.tsv", "text", sentence)
    found.row |= row
    if row.get("reason") == FIXED:
        end, told = End.TRAINED, f"It is monolingual text, fixed by {row[NAMED_IN]}: {row['detail']}"
    elif row:
        end, told = _removed(row) if "reason" in row else (End.TRAINED, "It is kept as monolingual text.")
    elif source.type == "wikipedia" and (folder / "corpus" / "mono.tsv").exists():
        end = End.UNPAIRED
        told = "It is not among the monolingual text, which leaves out templates and samples the partner."
    else:
        end, told = End.UNBUILT, "The corpus has not been built since."
    if source.partner:
        return Fate(end if end == End.GUARDED else End.UNPAIRED, f"No translation was found for it. {told}")
    return Fate(end, told)


def _row(found: Found, table: str, column: str, cell: str) -> dict[str, str]:
    """The source's first row with this cell, in a table of the corpus. It is empty if there is none."""
    path = Path(found.corpora.folder, "corpus", table)
    for line in lines_with(path, cell):
        row = dict(zip(read_header(path), line.split("\t"), strict=True))
        if row[column] == cell and row["source"] == found.source:
            return row
    return {}
