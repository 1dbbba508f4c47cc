"""The job that mines one shard of a wiki's linked articles."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.align.cache import open_encoder
from parlata.align.encoder import Encoder
from parlata.align.mining.check import Checked
from parlata.align.mining.comparable import Comparable
from parlata.align.mining.judge import Link
from parlata.align.mining.miner import mine
from parlata.config.wikipedia import Method
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, read_pairs, read_table, write_pairs
from parlata.runtime.progress import progress
from parlata.sources.wikipedia.articles import LINK_COLUMNS, Article, read_articles
from parlata.text import unmatched

MAX_SENTENCES = 3000  # Of an article. Time and memory grow with the product of the two sides.
EXTRA_COLUMNS = ("partner_title", "revision", "partner_revision", *unmatched.COLUMNS)


def mine_articles(
    articles: Path,
    partner_articles: Path,
    article_links: Path,
    encoder: Path,
    cache: Path,
    languages: Languages,
    method: Method,
    shard: int,
    shards: int,
    links: Path,
    notes: Path,
    threads: int,
    max_per_template: int | None = None,
    trusted: list[Path] | None = None,
) -> None:
    """Every link is written, however low its score: cleaning applies the threshold."""
    noted = Notes()
    linked = _linked_articles(articles, partner_articles, article_links, shard, shards)
    texts = [Comparable(_distinct(ours, noted), _distinct(theirs, noted)) for ours, theirs in linked]
    offered = sum(len(text.sentences[0]) for text in texts)
    with open_encoder(encoder, cache, threads) as model:
        if method == "cosine":
            found = list(map(Checked, _nearest_by_cosine(texts, languages, model)))
        else:
            known = [pair.texts for table in trusted or [] for pair in read_pairs(table, languages)]
            found = mine(texts, languages, model, known, max_per_template)
    left = sum(len(text.sentences[0]) for text in texts)
    noted.count("sentences offered", "linked", len(found))
    noted.count("sentences offered", "joined_to_another", offered - left)
    noted.count("sentences offered", "unlinked", left - len(found))
    pairs = (_pair(each, texts[each.link.text], *linked[each.link.text]) for each in found)
    write_pairs(links, languages, pairs, EXTRA_COLUMNS)
    noted.write(notes)


def _linked_articles(
    articles: Path, partner_articles: Path, article_links: Path, shard: int, shards: int
) -> list[tuple[Article, Article]]:
    rows = [[row[column] for column in LINK_COLUMNS] for row in read_table(article_links)]
    partner_ids = dict(rows[shard::shards])
    wanted = set(partner_ids.values())
    partners = {article.id: article for article in read_articles(partner_articles) if article.id in wanted}
    return [(a, partners[partner_ids[a.id]]) for a in read_articles(articles) if a.id in partner_ids]


def _distinct(article: Article, noted: Notes) -> list[str]:
    """A repeated sentence would be its own nearest rival."""
    sentences = list(dict.fromkeys(article.sentences))
    noted.count("sentences not offered", "repeated", len(article.sentences) - len(sentences))
    noted.count("sentences not offered", "past_the_limit", len(sentences[MAX_SENTENCES:]))
    return sentences[:MAX_SENTENCES]


def _nearest_by_cosine(texts: Sequence[Comparable], languages: Languages, encoder: Encoder) -> Iterator[Link]:
    """The published method: embed everything, and give each of our sentences its nearest."""
    for index, text in enumerate(progress(texts, "Mining", unit=" articles")):
        ours, theirs = map(encoder.embed, text.sentences, languages)
        for row, cosines in enumerate(ours @ theirs.T):
            yield Link(index, row, int(cosines.argmax()), float(cosines.max()))


def _pair(checked: Checked, text: Comparable, ours: Article, theirs: Article) -> Pair:
    link, cells = checked.link, (theirs.title, ours.revision, theirs.revision, *checked.unmatched)
    return Pair(
        *text.pair(link.row, link.column),
        document=ours.title,
        location=f"sentences {text.numbers(0, link.row)} and {text.numbers(1, link.column)}",
        score=link.score,
        extra=dict(zip(EXTRA_COLUMNS, cells, strict=True)),
    )
