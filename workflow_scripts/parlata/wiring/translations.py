"""Shards of journals and documents."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.config.translations import DocumentsSource, JournalSource
from parlata.io.files import short_digest
from parlata.text.tidy import tidy
from parlata.wiring.code import splitting_packs
from parlata.wiring.plan import SOURCE, Plan, Wildcards, safe_name

# What a shard's reader leaves for the aligner. The folder tells the two readers' rules apart.
READ = SOURCE + "/parts/{type}/{shard}"
SHARD = r"(doc|texts)\.[A-Za-z0-9_.-]+"
_BYTES_PER_SHARD = 1_000_000
_THREADS_PER_SOURCE = 4

# For each document's name, the files that hold our language and those that hold the partner.
_Documents = dict[str, tuple[list[File], list[File]]]


def shards(source: JournalSource | DocumentsSource) -> list[str]:
    return list(_sharded(source.path, getattr(source, "partner_path", None), source.suffixes))


def read_prefix(plan: Plan, wildcards: Wildcards) -> str:
    names = {key: getattr(wildcards, key) for key in ("results", "lang", "source", "shard")}
    return READ.format(**names, type=plan.source(wildcards).type)


def files(plan: Plan, wildcards: Wildcards) -> list[str]:
    """The shard's files, in the order that `documents` refers to."""
    return [plan.local(file) for sides in _shard(plan, wildcards).values() for side in sides for file in side]


def documents(plan: Plan, wildcards: Wildcards) -> dict[str, list[list[int]]]:
    positions = iter(range(len(files(plan, wildcards))))
    return {
        name: [[next(positions) for _ in side] for side in sides]
        for name, sides in _shard(plan, wildcards).items()
    }


def reading_packs(plan: Plan, wildcards: Wildcards) -> list[str]:
    return splitting_packs(*plan.languages(wildcards), also=("compounds.txt",))


def scale(plan: Plan, wildcards: Wildcards) -> str:
    return f"{plan.downloads}/scales/{Path(plan.encoder(wildcards)).name}.json"


def threads(plan: Plan, wildcards: Wildcards) -> int:
    """Shards side by side use cores better than threads do."""
    return max(1, _THREADS_PER_SOURCE // len(shards(plan.source(wildcards))))


def _shard(plan: Plan, wildcards: Wildcards) -> _Documents:
    source = plan.source(wildcards)
    return _sharded(source.path, getattr(source, "partner_path", None), source.suffixes)[wildcards.shard]


@cache
def _sharded(path: File, partner_path: File | None, suffixes: tuple[str, ...]) -> dict[str, _Documents]:
    """A document with a PDF is a shard. Text files are quick, so they share shards by their names' hash."""
    found: _Documents = defaultdict(lambda: ([], []))
    ours = _named(path, suffixes, keep_suffix=partner_path is None)
    theirs = _named(partner_path, suffixes, keep_suffix=False) if partner_path else []
    if partner_path and len(ours) == len(theirs) == 1:
        theirs = [(ours[0][0], theirs[0][1])]
    for side, named in enumerate((ours, theirs)):
        for name, file in named:
            found[name][side].append(file)
    texts = {name for name, (a, b) in found.items() if partner_path and all(map(_is_text, a + b))}
    size = sum(_size(file) for name in texts for file in found[name][0])
    buckets = 1 << (size // _BYTES_PER_SHARD).bit_length()
    sharded: dict[str, _Documents] = defaultdict(dict)
    for name in sorted(found):
        bucket = f"texts.{int(short_digest(name), 16) % buckets}"
        sharded[bucket if name in texts else f"doc.{safe_name(name)}"][name] = found[name]
    return sharded


def _named(given: File, suffixes: tuple[str, ...], keep_suffix: bool) -> list[tuple[str, File]]:
    """Each file with its path inside the folder. Macs write accents in file names decomposed."""
    named = []
    for file in files_in(given, suffixes):
        path = Path(file.name) if file is given else Path(str(file.path)).relative_to(str(given.path))
        named.append((tidy((path if keep_suffix else path.with_suffix("")).as_posix()), file))
    return named


def _is_text(file: File) -> bool:
    return not file.name.lower().endswith(".pdf")


def _size(file: File) -> int:
    return Path(file.path).stat().st_size if file.path and Path(file.path).exists() else 0
