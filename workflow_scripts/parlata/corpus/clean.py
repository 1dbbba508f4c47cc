"""Divide a source's aligned pairs into kept and rejected."""

from pathlib import Path

from parlata.config.filters import Filters
from parlata.corpus.filters import FilterChain
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Objection, Pair, extra_columns, pair_sorter, table_languages
from parlata.people.review.corrections import Corrections
from parlata.people.review.verdicts import REVIEW, read_verdicts
from parlata.runtime.progress import progress


def clean_pairs(
    name: str,
    aligned: Path,
    filters: Filters,
    pairs: Path,
    rejected: Path,
    notes: Path,
    corrections: Path | None = None,
    realigns: bool = False,
) -> None:
    """Every row of `aligned` goes to exactly one of `pairs` and `rejected`. Reviewers outrank filters."""
    languages, noted = table_languages(aligned), Notes()
    reviewed = Corrections(read_verdicts(corrections, languages), name, languages, noted)
    extra = [name for name in (*extra_columns(aligned), *reviewed.columns) if name != FLAW]
    chain, no_limits = FilterChain(filters, languages), FilterChain(Filters(), languages)
    kept: set[str] = set()
    with pair_sorter(pairs, rejected, languages, extra, noted) as sort:
        for pair, objection in progress(
            reviewed.applied(aligned, realigns), f"Cleaning {name}", unit=" pairs"
        ):
            if not objection and pair.id in kept:
                objection = "duplicate", "repeats an earlier pair"
            if REVIEW in pair.extra:
                objection = objection or no_limits.objection(pair)
            else:
                objection = objection or _flaw(pair) or chain.objection(pair)
            sort(pair, objection)
            if not objection:
                kept.add(pair.id)
    if not kept:
        raise ParlataError(
            f"Cleaning rejected every pair of the source '{name}': {dict(noted.counts['pairs'])}"
        )
    noted.write(notes)


def _flaw(pair: Pair) -> Objection | None:
    reason, _, detail = pair.extra.get(FLAW, "").partition(": ")
    return (reason, detail) if reason else None
