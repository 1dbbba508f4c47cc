"""For rules/lexicon.smk, and for the rules that align or mine with the lexicon."""

from typing import Any

from parlata.wiring import people
from parlata.wiring.plan import Wildcards, plan


def teachers(w: Wildcards) -> list[str]:
    """The sources whose pairs people made, if the entry aligns or mines anything."""
    sources = plan.corpora(w).sources
    made = [name for name, source in sources.items() if source.partner and not source.needs_encoder]
    return made if any(source.needs_encoder for source in sources.values()) else []


def teachers_filters(w: Wildcards) -> list[dict[str, Any]]:
    return [plan.entry(w).sources[name].cleaning().plain() for name in teachers(w)]


def dictionaries(w: Wildcards) -> list[str]:
    return [name for name, source in plan.corpora(w).sources.items() if source.type == "dictionary"]


def stage(w: Wildcards) -> str:
    """A source that teaches the lexicon is read before others are aligned: it cannot share their group."""
    return "reading" if w.source in teachers(w) else "corpus"


def trusted(w: Wildcards) -> list[str]:
    """The table of trusted pairs for the job's source or corpus, if there are any."""
    corpora = plan.corpora(w).pairs
    (pair,) = (x for x in corpora if "-".join(x) == w.get("pair") or w.get("source") in corpora[x])
    needed = any(plan.corpora(w).sources[name].needs_encoder for name in corpora[pair])
    given = people.has_reviews(w) or {*teachers(w)} & {*corpora[pair]}
    return [f"{w.results}/{w.lang}/lexicon/{'-'.join(pair)}.tsv"] if needed and given else []
