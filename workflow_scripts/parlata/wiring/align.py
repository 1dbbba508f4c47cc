"""For rules/align.smk."""

from parlata.planning.shards import document_shards
from parlata.wiring.plan import Wildcards, plan

_THREADS_PER_SOURCE = 4


def source_type(w: Wildcards) -> str:
    return plan.source(w).type


def shards(w: Wildcards) -> list[str]:
    """The source's shards; none unless it is a journal or documents."""
    return list(document_shards(plan.source(w))) if source_type(w) in ("journal", "documents") else []


def sentences(w: Wildcards) -> str:
    return f"{w.results}/{w.lang}/sources/{w.source}/parts/{source_type(w)}/{w.shard}.sentences.jsonl"


def reading_notes(w: Wildcards) -> str:
    return sentences(w).removesuffix("sentences.jsonl") + "reading.json"


def all_sentences(w: Wildcards) -> list[str]:
    """Every shard of the source, as it was read."""
    folder = f"{w.results}/{w.lang}/sources/{w.source}/parts/{source_type(w)}"
    return [f"{folder}/{shard}.sentences.jsonl" for shard in shards(w)]


def threads(w: Wildcards) -> int:
    """Shards side by side use cores better than threads do."""
    return max(1, _THREADS_PER_SOURCE // len(shards(w)))
