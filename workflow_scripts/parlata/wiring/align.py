"""For rules/align.smk."""

from parlata.planning.shards import document_shards
from parlata.wiring import lexicon
from parlata.wiring.plan import Wildcards, plan

_THREADS_PER_SOURCE = 4


def source_type(w: Wildcards) -> str:
    return plan.source(w).type


def shards(w: Wildcards) -> list[str]:
    """The source's shards; none unless it is a journal or documents."""
    return list(document_shards(plan.source(w))) if source_type(w) in ("journal", "documents") else []


def has_drafts(w: Wildcards) -> bool:
    """Shards teach each other through their drafts. One alone has no other to teach."""
    return len(shards(w)) > 1


def drafted(w: Wildcards) -> list[str]:
    return shards(w) if has_drafts(w) else []


def has_lexicon(w: Wildcards) -> bool:
    return has_drafts(w) or bool(lexicon.trusted(w))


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
