"""What a model may train on: everything that is not repeated, held out or leaking."""

from collections.abc import Iterable
from functools import cache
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
    Pair,
    extra_columns,
    pair_sorter,
    read_mono,
    read_pairs,
    table_writer,
)
from parlata.people.review import suggestions
from parlata.people.review.matching import Verdicts
from parlata.people.review.verdicts import FIXED, NAMED_IN, TABLE, earlier_column, read_verdicts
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
    verdicts = Verdicts((x for x in read_verdicts(corrections, languages) if x.by == TABLE), languages)
    dropped = {pair.id: objection for pair in suggested if (objection := verdicts.apply(pair).objection)}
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
                    objection = dropped.get(pair.id) if source == suggestions.SOURCE else None
                    sort(pair, objection or gate.objection(pair.texts, pair.document, source, earlier))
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
    corrections: Path | None = None,
) -> None:
    """Split the sources' monolingual text into sentences, and pass each through the gate.

    The old wording of a sentence that the table of corrections fixes is listed in `removed`.
    """
    gate, noted = Gate(held_out, held_out_names, documents), Notes()

    @cache
    def verdicts(language: str) -> Verdicts:
        alone = (language, "")
        return Verdicts((x for x in read_verdicts(corrections, alone) if x.is_about_sentence), alone)

    with (
        table_writer(mono, MONO_COLUMNS) as keep,
        table_writer(removed, [*MONO_COLUMNS, *REJECTION, NAMED_IN]) as remove,
    ):
        for source, path in zip(source_names, source_texts, strict=True):
            for _, title, language, text in progress(read_mono(path), f"Guarding {source}", unit=" texts"):
                for sentence in (x for line in text.split("\n") for x in split_sentences(line, language)):
                    about, alone = [source, title, language], Pair(sentence, "")
                    objection = verdicts(language).apply(alone).objection
                    named_in, earlier = alone.extra.get(NAMED_IN, ""), {sentence} - {alone.text}
                    if earlier:
                        remove([*about, sentence, FIXED, alone.text, named_in])
                    objection = objection or gate.objection((alone.text,), title, source, earlier)
                    noted.count("sentences", objection[0] if objection else "kept")
                    if objection:
                        remove([*about, alone.text, *objection, named_in])
                    else:
                        keep([*about, alone.text])
    noted.write(notes)
