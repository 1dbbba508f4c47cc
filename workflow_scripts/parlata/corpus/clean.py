"""Divide a source's aligned pairs into kept and rejected."""

from pathlib import Path

from parlata.config.filters import Filters
from parlata.corpus.filters import FilterChain
from parlata.errors import ParlataError
from parlata.notes import Notes
from parlata.progress import progress
from parlata.tables import REJECTION, extra_columns, pair_writer, read_pairs, table_languages


def clean_pairs(name: str, aligned: Path, filters: Filters, pairs: Path, rejected: Path, notes: Path) -> None:
    """Every row of `aligned` goes to exactly one of `pairs` and `rejected`."""
    languages, extra = table_languages(aligned), extra_columns(aligned)
    chain = FilterChain(filters, languages)
    noted = Notes()
    kept: set[str] = set()
    with (
        pair_writer(pairs, languages, extra) as keep,
        pair_writer(rejected, languages, [*extra, *REJECTION]) as reject,
    ):
        for pair in progress(read_pairs(aligned), f"Cleaning {name}", unit=" pairs"):
            objection = ("duplicate", "repeats an earlier pair") if pair.id in kept else chain.objection(pair)
            noted.count("pairs", objection[0] if objection else "kept")
            if objection:
                pair.extra.update(zip(REJECTION, objection, strict=True))
                reject(pair)
            else:
                kept.add(pair.id)
                keep(pair)
    if not kept:
        raise ParlataError(
            f"Cleaning rejected every pair of the source '{name}': {dict(noted.counts['pairs'])}"
        )
    noted.write(notes)
