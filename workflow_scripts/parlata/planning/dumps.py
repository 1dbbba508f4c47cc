"""The dumps that a Wikipedia source needs, and the number of jobs that mine them."""

from pathlib import Path
from typing import NamedTuple

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.config.wikipedia import Content, WikipediaSource
from parlata.text.languages import language

_SMALL_DUMP_BYTES = 5 << 20
_SHARDS_OF_A_LARGE_DUMP = 4


class Dump(NamedTuple):
    wiki: str
    date: str
    content: Content

    def folder(self, downloads: str) -> str:
        return f"{downloads}/wikimedia/{self.wiki}/{self.date}/{self.content}"


def partner_prefix(source: WikipediaSource) -> str:
    """How interlanguage links name the partner's wiki."""
    return (source.partner_wiki or language(str(source.partner)).short_code).replace("_", "-")


def to_download(source: WikipediaSource, lang: str) -> dict[str, Dump]:
    """The dump for each key that the source needs and does not name."""
    own = source.wiki or language(lang).short_code
    needed: dict[str, tuple[str, Content]] = {"dump": (own, "articles")}
    if source.partner:
        needed |= {"langlinks": (own, "langlinks"), "partner_dump": (partner_prefix(source), "articles")}
    return {
        key: Dump(f"{code.replace('-', '_')}wiki", str(source.date), content)
        for key, (code, content) in needed.items()
        if not getattr(source, key)
    }


def shard_count(source: WikipediaSource) -> int:
    if source.shards:
        return source.shards
    return 1 if source.dump and sum(map(_size, source.dump)) < _SMALL_DUMP_BYTES else _SHARDS_OF_A_LARGE_DUMP


def _size(file: File) -> int:
    """A file that is yet to be downloaded counts as large."""
    if not file.path or not Path(file.path).exists():
        return _SMALL_DUMP_BYTES
    return sum(Path(str(part.path)).stat().st_size for part in files_in(file))
