"""Where each source type joins the workflow."""

from collections.abc import Callable
from typing import Any

from parlata.config.source import files_in
from parlata.config.texts import AlignedText
from parlata.io.files import COMPRESSED
from parlata.wiring import translations, wikipedia
from parlata.wiring.code import packs
from parlata.wiring.plan import PART, Plan, Wildcards

TEXT_SUFFIXES = tuple(plain + packed for plain in (".txt", ".jsonl") for packed in ("", *COMPRESSED))

# For each source type, the names of the shards that its rules write under PART.
_SHARDS: dict[str, Callable[[Any], list[str]]] = {
    "journal": translations.shards,
    "documents": translations.shards,
    "wikipedia": wikipedia.shards,
    "parallel": lambda source: ["rescored" if source.rescore else "table"],
    "monolingual": lambda source: ["text"],
}


def parts(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    """The files that `collect_source` joins."""
    source = plan.source(wildcards)
    prefixes = [PART.format(**wildcards, shard=shard) for shard in _SHARDS[source.type](source)]
    return {
        "part_links": [f"{prefix}.links.tsv" for prefix in prefixes if source.partner],
        "part_mono": [f"{prefix}.mono.jsonl" for prefix in prefixes],
        "part_notes": [f"{prefix}.notes.json" for prefix in prefixes],
    }


def aligned_files(plan: Plan, given: AlignedText, lang: str) -> dict[str, list[str]]:
    return {
        "files": [plan.local(file) for file in given.path],
        "partner_files": [plan.local(file) for file in given.partner_path],
        "packs": packs(*given.languages(lang)),
    }


def text_files(plan: Plan, wildcards: Wildcards) -> list[str]:
    return [plan.local(file) for file in files_in(plan.source(wildcards).path, TEXT_SUFFIXES)]
