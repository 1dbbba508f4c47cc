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
from parlata.people.review.corrections import corrected_links
from parlata.people.review.matching import Verdicts
from parlata.people.review.verdicts import read_verdicts
from parlata.runtime.progress import progress

_SAMPLE = 2000  # Pairs that the filters learn from.
_SUSPECT_SHARE, _SUSPECT_PAIRS = 0.05, 5


class Cleaner:
    """Gives each of a source's pairs with the objection to it, if any. People outrank filters."""

    def __init__(
        self,
        name: str,
        aligned: Path,
        filters: Filters,
        corrections: Path | None = None,
        unaligned: Path | None = None,
    ) -> None:
        languages = table_languages(aligned)
        self.verdicts = Verdicts(read_verdicts(corrections, languages), languages)
        self.chain = FilterChain(filters, languages, _sample(aligned, filters))
        self._no_limits = FilterChain(Filters(), languages)
        self._name, self._links = name, corrected_links(name, aligned, self.verdicts, unaligned)

    def __iter__(self) -> Iterator[tuple[Pair, Objection | None]]:
        kept: set[str] = set()
        for pair, (objection, is_vouched_for) in progress(
            self._links, f"Cleaning {self._name}", unit=" pairs"
        ):
            if not objection and pair.id in kept:
                objection = "duplicate", "repeats an earlier pair"
            if is_vouched_for:
                objection = objection or self._no_limits.objection(pair)
            else:
                objection = objection or _flaw(pair) or self.chain.objection(pair)
            if not objection:
                kept.add(pair.id)
            yield pair, objection


def clean_pairs(
    name: str,
    aligned: Path,
    filters: Filters,
    pairs: Path,
    rejected: Path,
    notes: Path,
    corrections: Path | None = None,
    unaligned: Path | None = None,
) -> None:
    """Every row of `aligned` goes to exactly one of `pairs` and `rejected`."""
    languages, noted = table_languages(aligned), Notes()
    cleaner = Cleaner(name, aligned, filters, corrections, unaligned)
    extra = [column for column in (*extra_columns(aligned), *cleaner.verdicts.columns) if column != FLAW]
    with pair_sorter(pairs, rejected, languages, extra, noted) as sort:
        for pair, objection in cleaner:
            sort(pair, objection)
    outcomes, chain = noted.counts["pairs"], cleaner.chain
    # A score limit says that the pairs were mined, and that many are expected to be bad.
    if filters.min_score is None and filters.max_score is None:
        noted.warnings += _suspects(outcomes, chain)
    if not outcomes["kept"]:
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
