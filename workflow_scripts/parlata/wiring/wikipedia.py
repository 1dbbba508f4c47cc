"""Shards and downloads of Wikipedia sources."""

from pathlib import Path

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.config.wikipedia import WikipediaSource
from parlata.text.languages import language
from parlata.text.packs import PACKS, pack_roots
from parlata.wiring.code import splitting_packs
from parlata.wiring.plan import SOURCE, Plan, Wildcards

# What a source's reading and mining leave for each other.
WIKI = SOURCE + "/wikipedia"
WHOLE = "articles"  # The one part that joins the mining shards.
_SMALL_DUMP_BYTES = 5 << 20
_SHARDS_OF_A_LARGE_DUMP = 4


def shards(source: WikipediaSource) -> list[str]:
    return [WHOLE]


def downloads(plan: Plan, lang: str, source: WikipediaSource) -> list[str]:
    """What `fetch` brings for this source, besides files that are named by URL."""
    return list(_downloaded(plan, lang, source).values())


def dump_files(plan: Plan, key: str, wildcards: Wildcards) -> list[str]:
    """The files or folders for the source's `dump`, `langlinks`, `partner_dump` or `partner_index`."""
    source = plan.source(wildcards)
    downloaded = _downloaded(plan, wildcards.lang, source).get(key)
    return [downloaded] if downloaded else [plan.local(file) for name, file in source.files() if name == key]


def reading_packs(code: str) -> list[str]:
    """A wiki's fallback is one of its relatives or a large wiki, so every wiki's file is tracked."""
    conventions = [path for root in pack_roots() for path in root.glob("*/wikipedia.yaml")]
    return [*map(str, sorted([PACKS.parent / "wikipedia.yaml", *conventions])), *splitting_packs(code)]


def partner_prefix(source: WikipediaSource) -> str:
    """How interlanguage links name the partner's wiki."""
    return (source.partner_wiki or language(str(source.partner)).short_code).replace("_", "-")


def shard_count(source: WikipediaSource) -> int:
    if source.shards:
        return source.shards
    return 1 if source.dump and sum(map(_size, source.dump)) < _SMALL_DUMP_BYTES else _SHARDS_OF_A_LARGE_DUMP


def gathered(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    """The mining shards' links, and the notes of every job before `gather_wikipedia`."""
    source, folder = plan.source(wildcards), WIKI.format(**wildcards)
    mined = [f"{folder}/mined/{shard}" for shard in range(shard_count(source) if source.partner else 0)]
    read = [f"{folder}/own", f"{folder}/partner"] if source.partner else [f"{folder}/own"]
    return {
        "shard_links": [f"{prefix}.tsv" for prefix in mined],
        "shard_notes": [f"{prefix}.notes.json" for prefix in (*read, *mined)],
    }


def _size(file: File) -> int:
    """A file that is yet to be downloaded counts as large."""
    if not file.path or not Path(file.path).exists():
        return _SMALL_DUMP_BYTES
    return sum(Path(str(part.path)).stat().st_size for part in files_in(file, ("",)))


def _downloaded(plan: Plan, lang: str, source: WikipediaSource) -> dict[str, str]:
    """The download's folder for each key that the source needs and does not name."""
    own = source.wiki or language(lang).short_code
    needed = {"dump": (own, "articles")}
    if source.partner:
        needed |= {"langlinks": (own, "langlinks"), "partner_dump": (partner_prefix(source), "articles")}
    return {
        key: f"{plan.downloads}/wikimedia/{code.replace('-', '_')}wiki/{source.date}/{content}"
        for key, (code, content) in needed.items()
        if not getattr(source, key)
    }
