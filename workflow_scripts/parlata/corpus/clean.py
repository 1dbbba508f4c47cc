"""Divide a source's aligned pairs into kept and rejected."""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from math import inf
from pathlib import Path

from parlata.config.filters import Filters
from parlata.corpus.filters import FilterChain
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Objection, Pair, extra_columns, pair_sorter, read_pairs, table_languages
from parlata.people.review.corrections import Corrections
from parlata.people.review.verdicts import REVIEW, read_verdicts
from parlata.runtime.progress import progress

_SAMPLE = 2000  # Pairs that the filters learn from.
_SUSPECT_SHARE, _SUSPECT_PAIRS = 0.05, 5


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
    chain = FilterChain(filters, languages, _sample(aligned, filters))
    no_limits = FilterChain(Filters(), languages)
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
    outcomes = noted.counts["pairs"]
    # A score limit says that the pairs were mined, and that many are expected to be bad.
    if filters.min_score is None and filters.max_score is None:
        noted.warnings += _suspects(outcomes, chain)
    if not kept:
        failure = f"Cleaning rejected every pair of the source '{name}': {dict(outcomes)}"
        raise ParlataError("\n  ".join([failure, *noted.warnings]))
    if filters.max_wrong_language is not None:
        noted.warnings += (
            f"The language identifier does not know {code} in the script {script}, so that text was "
            "checked only for being in the other language of its pair."
            for code, check in zip(languages, chain.language_checks, strict=True)
            for script in sorted(check.second_scripts)
        )
    noted.write(notes)


def _sample(aligned: Path, filters: Filters) -> list[Pair]:
    """Pairs from all over the table, leaving out those that their reader or their score rules out."""
    low = -inf if filters.min_score is None else filters.min_score
    high = inf if filters.max_score is None else filters.max_score
    likely = (pair for pair in read_pairs(aligned) if not _flaw(pair) and low <= (pair.score or 0) <= high)
    return nsmallest(_SAMPLE, likely, key=lambda pair: pair.id)


def _suspects(outcomes: Counter[str], chain: FilterChain) -> Iterator[str]:
    for reason, limit in chain.limit_of.items():
        count, total = outcomes[reason], outcomes.total()
        if count >= max(_SUSPECT_PAIRS, _SUSPECT_SHARE * total):
            yield (
                f"The filter {reason} rejected {count:,} of {total:,} pairs ({count / total:.0%}). People "
                f"translated them, so the filter is the suspect. Read them in rejected.tsv; if they are "
                f"good, give the source 'filters: {{{limit}: null}}'."
            )


def _flaw(pair: Pair) -> Objection | None:
    reason, _, detail = pair.extra.get(FLAW, "").partition(": ")
    return (reason, detail) if reason else None
