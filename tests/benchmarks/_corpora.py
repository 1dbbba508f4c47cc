"""Real corpora for the laptop models, each with lines to tune on and lines that no tuning sees."""

from typing import NamedTuple

from parlata.io.files import read_lines, short_digest
from parlata.io.tables import read_table, write_table
from parlata.text.keys import folded
from support import shared

_FLORES_HALF = 498


class Corpus(NamedTuple):
    languages: tuple[str, str]
    train: list[tuple[str, str]]
    tuned_on: list[tuple[str, str]]
    unseen: list[tuple[str, str]]

    def config(self, folder, models, test_sets=("tuned_on", "unseen")):
        """Of a project in `folder`, where its tables are written."""
        code, partner = self.languages
        files = {part: {"partner": partner, "path": f"{part}.tsv"} for part in ("train", *test_sets)}
        for part, file in files.items():
            write_table(folder / file["path"], self.languages, getattr(self, part))
        sources = {"pairs": {"type": "parallel", **files.pop("train")}}
        return {"languages": {code: {"sources": sources, "test_sets": files, "models": models}}}


def chrf_rows(table):
    """Of scores.tsv or comparisons.tsv, each with its test set and direction as its `task`."""
    for row in read_table(table):
        if (row["metric"], row["space"], row["references"], row["subset"]) == ("chrF", "raw", "all", "all"):
            yield row | {"task": f"{row['test_set']} {row['direction']}"}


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
