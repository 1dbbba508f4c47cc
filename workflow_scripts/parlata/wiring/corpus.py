"""For rules/corpus.smk."""

import sys
from itertools import takewhile
from pathlib import Path

from parlata.corpus.split_store import check_kept
from parlata.errors import ParlataError
from parlata.wiring.packs import splitting_packs
from parlata.wiring.plan import Wildcards, pair, plan


def sources(w: Wildcards) -> list[str]:
    return list(plan.corpora(w).sources)


def paired_sources(w: Wildcards) -> list[str]:
    return [name for name, source in plan.corpora(w).sources.items() if source.languages(w.lang)]


def open_sources(w: Wildcards) -> list[str]:
    """Those with pairs that may be passed on."""
    return [name for name in paired_sources(w) if plan.entry(w).sources[name].redistributable]


def pairs(w: Wildcards) -> list[str]:
    return ["-".join(languages) for languages in plan.corpora(w).pairs]


def outside_test_sets(w: Wildcards) -> list[str]:
    return [test_set.name for test_set in plan.corpora(w).outside]


def split_store(w: Wildcards) -> str:
    return f"{plan.store(w)}/splits/{w.pair}"


def split_sources(w: Wildcards) -> list[str]:
    """It also stops a run that would draw new sets over the last copy of the old ones."""
    try:
        check_kept(
            Path(w.results, w.lang, "corpus", w.pair), Path(split_store(w)), plan.entry(w).split.version
        )
    except ParlataError as error:
        sys.exit(f"Error: {error}")
    names = plan.corpora(w).training_sources(pair(w), None)
    sentences = [name for name in names if plan.entry(w).sources[name].type != "dictionary"]
    return [name for name in names if name in plan.entry(w).split.sources] or sentences or names


def left_out_of_split(w: Wildcards) -> list[str]:
    entry = plan.entry(w)
    names = [name for name, x in entry.sources.items() if {*(x.languages(w.lang) or ())} == {*pair(w)}]
    chosen = [name for name in names if name in entry.split.sources] or names
    return [name for name in chosen if name not in plan.corpora(w).sources]


def earlier_test_sets(w: Wildcards) -> list[str]:
    """The outside sets, and those of earlier corpora: each corpus follows what the others have held out."""
    corpora = plan.corpora(w)
    earlier = takewhile(lambda other: other != pair(w), corpora.pairs)
    return [*(x.table for x in corpora.outside), *(corpora.table(other, "test.tsv") for other in earlier)]


def training_sources(w: Wildcards) -> list[str]:
    return plan.corpora(w).training_sources(pair(w), w.subset.removeprefix("."))


def held_out_tables(w: Wildcards) -> list[str]:
    """Every corpus's test.tsv and valid.tsv, and the outside test sets."""
    return list(plan.corpora(w).held_out().values())


def held_out_names(w: Wildcards) -> list[str]:
    return list(plan.corpora(w).held_out())


def guard_packs(w: Wildcards) -> list[str]:
    codes = {w.lang, *(code for test_set in plan.corpora(w).test_sets for code in test_set.languages)}
    return splitting_packs(*sorted(codes))
