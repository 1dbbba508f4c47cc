"""Real corpora for the laptop models, each with lines to tune on and lines that no tuning sees."""

from typing import NamedTuple

from parlata.io.files import read_lines, short_digest
from parlata.io.tables import read_table
from parlata.text.keys import folded
from support import shared

_FLORES_HALF = 498


class Corpus(NamedTuple):
    languages: tuple[str, str]
    train: list[tuple[str, str]]
    tuned_on: list[tuple[str, str]]
    unseen: list[tuple[str, str]]


def seed(partner):
    """OLDI Seed's Sicilian, and the two halves of FLORES dev."""
    train, flores = (
        list(zip(*(read_lines(shared(name.format(code))) for code in ("scn", partner)), strict=True))
        for name in ("data/seed/{}_Latn.txt", "data/flores200/{}_Latn.dev")
    )
    return Corpus(("scn", partner), train, flores[:_FLORES_HALF], flores[_FLORES_HALF:])


def codet(code, region):
    """Many places translated the same Italian sentences, so the parts are drawn by those."""
    parts = [], [], []
    for row in read_table(shared(f"data/codet/{region}-ita.tsv")):
        tenth = int(short_digest(folded(row["ita"])), 16) % 10
        parts[(tenth >= 7) + (tenth >= 8)].append((row["dialect"], row["ita"]))
    return Corpus((code, "ita"), *parts)


CORPORA = {
    "sicilian": lambda: seed("ita"),
    "english": lambda: seed("eng"),
    "calabrese": lambda: codet("calabrese", "calabria"),
    "piedmontese": lambda: codet("pms", "piedmont"),
}
