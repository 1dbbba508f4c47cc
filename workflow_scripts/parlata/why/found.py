"""Look through a language's results, from the pairs back to what the readers left out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from parlata.config.translations import DocumentsSource, JournalSource
from parlata.io.tables import FLAW, PROVENANCE, MonoText, read_header
from parlata.people.review import suggestions
from parlata.people.review.verdicts import earlier_column
from parlata.planning.corpora import Corpora
from parlata.planning.shards import document_shards
from parlata.sources.bitext import read_bitexts
from parlata.sources.pdf.layout import Layout, read_layouts
from parlata.sources.wikipedia.articles import Article
from parlata.text.keys import folded
from parlata.text.sentences import split_sentences
from parlata.text.tidy import tidy
from parlata.why.search import CLOSE, EXACT, Search

MOST = 500  # Matches. After so many, the search stops.
# The last stage at which a text was seen.
KEPT, REJECTED, ALIGNED, ALONE, LEFT_OUT = "kept", "rejected", "aligned", "alone", "left out"
DRAWN, OUTSIDE = "drawn", "outside"


@dataclass
class Found:
    corpora: Corpora
    source: str
    stage: str
    texts: dict[str, str]  # By language; that of left-out text is not known.
    document: str
    location: str = ""
    row: dict[str, str] = field(default_factory=dict)  # Its other cells, such as `id` and `reason`.
    likeness: float = 0
    matched: str = ""

    @property
    def earlier(self) -> dict[str, str]:
        """The texts as the source has them."""
        return {code: self.row.get(earlier_column(code)) or text for code, text in self.texts.items()}

    @property
    def wordings(self) -> list[str]:
        return [*self.texts.values(), *self.earlier.values()]


def find(fragment: str, languages: list[Corpora]) -> tuple[Search, list[Found]]:
    """All that holds the fragment, or else all that comes nearest."""
    search, best = Search(fragment), list[Found]()
    for found in (x for corpora in languages for x in _candidates(search, corpora)):
        found.likeness, found.matched = max((search.likeness(text), text) for text in found.wordings)
        if found.likeness > search.best:
            search.best, best = found.likeness, []
        if found.likeness == search.best and len(best) < MOST:
            if later := next((x for x in best if _covers(x, found)), None):
                later.row = found.row | later.row
            else:
                best.append(found)
        if len(best) == MOST and search.best == EXACT:
            break
    if CLOSE <= search.best < EXACT and best[0].stage == ALONE:
        # A sentence may come a little nearer by itself than the pair that it is in.
        return search, find(best[0].matched, languages)[1]
    return search, best


def _covers(later: Found, earlier: Found) -> bool:
    """Whether `earlier` is only another record of the text that `later` tells more of."""
    if (later.corpora, later.source) != (earlier.corpora, earlier.source):
        return False
    if earlier.stage == DRAWN:
        return later.stage == KEPT and later.row["id"] == earlier.row["id"]
    is_other_record = later.stage != ALONE or (later.location and not earlier.location)
    within = (folded(earlier.matched) in folded(text) for text in later.wordings)
    return earlier.stage == ALONE and bool(is_other_record) and any(within)


def _candidates(search: Search, corpora: Corpora) -> Iterator[Found]:
    for name, source in corpora.sources.items():
        folder = Path(corpora.folder, "sources", name)
        is_cleaned = (folder / "pairs.tsv").exists() and (folder / "rejected.tsv").exists()
        tables = {KEPT: "pairs", REJECTED: "rejected"} if is_cleaned else {ALIGNED: "aligned"}
        for stage, table in tables.items():
            yield from _pairs(search, corpora, name, stage, folder / f"{table}.tsv")
        if isinstance(source, JournalSource | DocumentsSource):
            for shard in document_shards(source):
                yield from _printed(search, corpora, name, folder / "parts" / source.type / shard)
        sides = zip(("own", "partner"), source.languages(corpora.lang) or [corpora.lang], strict=False)
        for side, code in sides:
            for line in search.lines(folder / "wikipedia" / f"{side}.jsonl"):
                article = Article(**json.loads(line))
                for number, text in enumerate(article.sentences, start=1):
                    yield Found(corpora, name, ALONE, {code: text}, article.title, f"sentence {number}")
        for line in search.lines(folder / "mono.jsonl"):
            _, title, code, lines = MonoText(**json.loads(line))
            for text in (x for line in lines.split("\n") for x in split_sentences(line, code)):
                # The title is the document as a pair would give it.
                yield Found(corpora, name, ALONE, {code: text}, title, "", {"document": title})
    reviews = Path(corpora.folder, "review", "verdicts.tsv")
    for pair in corpora.pairs:
        # A frozen pair outlives its source, and a reader's suggestion has none.
        for part in ("test", "valid"):
            yield from _pairs(search, corpora, "", DRAWN, Path(corpora.table(pair, f"{part}.tsv")))
        for x in suggestions.approved(reviews, pair) if reviews.exists() else ():
            texts = dict(zip(pair, x.texts, strict=True))
            yield Found(corpora, suggestions.SOURCE, KEPT, texts, "", x.location, {"id": x.id, **x.extra})
    for test_set in corpora.outside:
        yield from _pairs(search, corpora, test_set.name, OUTSIDE, Path(test_set.table))


def _pairs(search: Search, corpora: Corpora, source: str, stage: str, table: Path) -> Iterator[Found]:
    header = read_header(table) if table.exists() else []
    languages = header[len(PROVENANCE) : len(PROVENANCE) + 2]
    for cells in (line.split("\t") for line in search.lines(table)):
        if cells != header:
            row = dict(zip(header, cells, strict=True))
            # A test set may have further references, in columns such as `scn.2`.
            texts = {name: row[name] for name in header if name.partition(".")[0] in languages}
            place = row["document"], row["location"]
            yield Found(corpora, row.get("source", source), stage, texts, *place, row)


def _printed(search: Search, corpora: Corpora, source: str, shard: Path) -> Iterator[Found]:
    """The sentences that a reader made of a shard's documents, and the lines that it left out."""
    languages = corpora.sources[source].languages(corpora.lang) or ()
    sentences, layouts = Path(f"{shard}.sentences.jsonl"), Path(f"{shard}.layout.json")
    for bitext in read_bitexts(sentences) if any(search.lines(sentences)) else ():
        for code, unit, side in zip(languages, bitext.units, bitext.sides, strict=True):
            for x in side:
                place = bitext.name, f"{unit} {x.first}"
                yield Found(corpora, source, ALONE, {code: x.text}, *place, {FLAW: x.flaw})
    for layout in read_layouts(layouts) if any(search.lines(layouts)) else ():
        for reason, label, text in _left_out(search, layout):
            yield Found(corpora, source, LEFT_OUT, {"": text}, layout.name, f"p. {label}", {"reason": reason})


def _left_out(search: Search, layout: Layout) -> Iterator[tuple[str, str, str]]:
    """Of each run of lines that were left out for one reason, those that the fragment touches."""
    for (reason, page), run in groupby(layout.left_out, lambda item: (item[0], item[1].page)):
        lines = [area.text for _, area in run]
        likeness = search.likeness(" ".join(lines))
        for rest in (slice(1, None), slice(-1)) if likeness >= search.best else ():
            while len(lines) > 1 and search.likeness(" ".join(lines[rest])) >= likeness:
                lines = lines[rest]
        yield reason, layout.labels[page], tidy(" ".join(lines))
