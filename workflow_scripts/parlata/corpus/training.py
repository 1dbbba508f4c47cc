"""What a model may train on: everything that is not repeated, held out or leaking."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from xxhash import xxh3_64_intdigest

from parlata.corpus.guard import Guard
from parlata.errors import ParlataError
from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.io.tables import (
    REJECTION,
    Languages,
    Objection,
    extra_columns,
    pair_sorter,
    read_mono,
    read_pairs,
    table_writer,
)
from parlata.people.review import suggestions
from parlata.people.review.verdicts import earlier_column
from parlata.runtime.progress import progress
from parlata.text.keys import folded
from parlata.text.sentences import split_sentences

MONO_COLUMNS = ("source", "document", "language", "text")


class Gate:
    """The one way into training, for pairs and for single sentences."""

    def __init__(self, held_out: list[Path], held_out_names: list[str], documents: list[Path]) -> None:
        self._guard = Guard.of_tables(dict(zip(held_out_names, held_out, strict=True)))
        self._documents = set(chain.from_iterable(map(read_lines, documents)))
        self._first_source: dict[int, str] = {}

    def objection(
        self, texts: tuple[str, ...], document: str, source: str, earlier: Iterable[str] = ()
    ) -> Objection | None:
        """Why these texts must stay out of training.

        `earlier` is how they read before a fix: a held-out sentence stays out however it is rewritten.
        """
        if document in self._documents:
            return "held_out_document", document
        if leak := self._guard.leak(*texts, *earlier):
            return "leak", str(leak)
        key = xxh3_64_intdigest("\t".join(map(folded, texts)).encode())
        if key in self._first_source:
            return "duplicate", f"first seen in {self._first_source[key]}"
        self._first_source[key] = source
        return None


def select_pairs(
    source_pairs: list[Path],
    source_names: list[str],
    languages: Languages,
    own_sets: list[Path],
    held_out: list[Path],
    held_out_names: list[str],
    documents: list[Path],
    train: Path,
    removed: Path,
    notes: Path,
    corrections: Path | None = None,
) -> None:
    """Each pair of the sources is in `own_sets` (validation and test), in `train` or in `removed`.

    Reviewed suggestions join only here. They began as a model's output, which would flatter it in a test set.
    """
    gate = Gate(held_out, held_out_names, documents)
    drawn = {pair.id for path in own_sets for pair in read_pairs(path)}
    suggested = list(suggestions.approved(corrections, languages))
    columns = chain(*map(extra_columns, source_pairs), *(pair.extra for pair in suggested))
    extra = ["source", *dict.fromkeys(columns)]
    tables = (read_pairs(path, languages) for path in source_pairs)
    earlier_columns = list(map(earlier_column, languages))
    noted = Notes()
    with pair_sorter(train, removed, languages, extra, noted) as sort:
        for source, pairs in (*zip(source_names, tables, strict=True), (suggestions.SOURCE, suggested)):
            for pair in progress(pairs, f"Guarding {source}", unit=" pairs"):
                pair.extra["source"] = source
                earlier = filter(None, map(pair.extra.get, earlier_columns))
                if pair.id in drawn:
                    drawn.remove(pair.id)
                    noted.count("pairs", "held_out")
                else:
                    sort(pair, gate.objection(pair.texts, pair.document, source, earlier))
    if not noted.counts["pairs"]["kept"]:
        raise ParlataError(
            f"No {'-'.join(languages)} pair is left for training: {dict(+noted.counts['pairs'])}"
        )
    noted.write(notes)


def select_sentences(
    source_texts: list[Path],
    source_names: list[str],
    held_out: list[Path],
    held_out_names: list[str],
    documents: list[Path],
    mono: Path,
    removed: Path,
    notes: Path,
) -> None:
    """Split the sources' monolingual text into sentences, and pass each through the gate."""
    gate = Gate(held_out, held_out_names, documents)
    noted = Notes()
    with (
        table_writer(mono, MONO_COLUMNS) as keep,
        table_writer(removed, [*MONO_COLUMNS, *REJECTION]) as remove,
    ):
        for source, path in zip(source_names, source_texts, strict=True):
            for _, title, language, text in progress(read_mono(path), f"Guarding {source}", unit=" texts"):
                for line in text.split("\n"):
                    for sentence in split_sentences(line, language):
                        objection = gate.objection((sentence,), title, source)
                        noted.count("sentences", objection[0] if objection else "kept")
                        row = [source, title, language, sentence]
                        if objection:
                            remove([*row, *objection])
                        else:
                            keep(row)
    noted.write(notes)
