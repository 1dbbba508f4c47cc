"""For rules/proofs.smk."""

from parlata.planning.shards import paged_shards
from parlata.wiring.plan import Language, Wildcards, plan


def _shard(w: Wildcards) -> str:
    return paged_shards(plan.source(w))[w.document]


def layout(w: Wildcards) -> str:
    return f"{w.results}/{w.lang}/sources/{w.source}/parts/{plan.source(w).type}/{_shard(w)}.layout.json"


def links(w: Wildcards) -> str:
    return f"{w.results}/{w.lang}/sources/{w.source}/parts/{_shard(w)}.links.tsv"


def documents(w: Language) -> dict[str, list[str]]:
    """For each source that has documents with pages, their names."""
    sources = plan.corpora(w).sources.items()
    found = {name: list(paged_shards(x)) for name, x in sources if x.type in ("journal", "documents")}
    return {name: own for name, own in found.items() if own}


def paged_sources(w: Wildcards) -> list[str]:
    return list(documents(w))
