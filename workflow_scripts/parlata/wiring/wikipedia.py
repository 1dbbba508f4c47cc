"""For rules/wikipedia.smk."""

from parlata.planning import dumps
from parlata.text.packs import PACKS, pack_roots
from parlata.wiring.packs import packs, splitting_packs
from parlata.wiring.plan import Wildcards, plan


def _files(w: Wildcards, key: str) -> list[str]:
    source = plan.source(w)
    if dump := dumps.to_download(source, w.lang).get(key):
        return [dump.folder(plan.downloads)]
    return [plan.local(file) for name, file in source.files() if name == key]


def dump(w: Wildcards) -> list[str]:
    return _files(w, "dump")


def langlinks(w: Wildcards) -> str:
    return _files(w, "langlinks")[0]


def partner_dump(w: Wildcards) -> list[str]:
    return _files(w, "partner_dump")


def partner_indexes(w: Wildcards) -> list[str]:
    return _files(w, "partner_index")


def reading_packs(code: str) -> list[str]:
    """A wiki's fallback is one of its relatives or a large wiki, so every wiki's file is tracked."""
    wikis = sorted({path.parent.name for root in pack_roots() for path in root.glob("*/wikipedia.yaml")})
    conventions = [str(PACKS.parent / "wikipedia.yaml"), *packs(*wikis, files=("wikipedia.yaml",))]
    return [*conventions, *splitting_packs(code)]


def has_partner(w: Wildcards) -> bool:
    return bool(plan.source(w).partner)


def shards(w: Wildcards) -> range:
    return range(dumps.shard_count(plan.source(w)) if has_partner(w) else 0)


def earlier_jobs(w: Wildcards) -> list[str]:
    """Those that leave notes for `gather_wikipedia`."""
    return ["own", *(["partner"] if has_partner(w) else []), *(f"mined/{n}" for n in shards(w))]
