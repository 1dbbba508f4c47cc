"""Shards and downloads of Wikipedia sources."""

from parlata.config.wikipedia import WikipediaSource
from parlata.wiring.plan import Plan


def shards(source: WikipediaSource) -> list[str]:
    raise NotImplementedError


def downloads(plan: Plan, lang: str, source: WikipediaSource) -> list[str]:
    """What `fetch` brings for this source, besides files that are named by URL."""
    raise NotImplementedError
