"""Join a wiki's mined shards, and write what is left as monolingual text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from zlib import crc32

from parlata.io.notes import Notes
from parlata.io.tables import (
    Languages,
    MonoText,
    extra_columns,
    read_pairs,
    read_table,
    write_mono,
    write_pairs,
)
from parlata.runtime.progress import progress
from parlata.sources.wikipedia.articles import LINK_COLUMNS, Article, read_articles
from parlata.text.keys import folded, template

PARTNER_SENTENCES = 200_000  # About so many are kept. A large wiki's linked articles have millions.


def gather_wikipedia(
    language: str,
    languages: Languages | None,
    articles: Path,
    shard_links: list[Path],
    shard_notes: list[Path],
    min_score: float | None,
    max_per_template: int | None,
    links: Path,
    mono: Path,
    notes: Path,
    partner_articles: Path | None = None,
    article_links: Path | None = None,
) -> None:
    """Links are written best first, so that a cap on templates keeps the best."""
    noted = Notes.read(shard_notes)
    pairs = sorted(chain.from_iterable(map(read_pairs, shard_links)), key=lambda pair: -(pair.score or 0))
    if languages:
        write_pairs(links, languages, pairs, extra_columns(shard_links[0]))
    else:
        links.touch()
    good = (pair for pair in pairs if min_score is None or (pair.score or 0) >= min_score)
    mined = {folded(text) for pair in good for text in pair.texts}
    counts = noted.counts["monolingual sentences"]
    texts = _monolingual(read_articles(articles), language, mined, max_per_template, counts)
    if languages and partner_articles and article_links:
        counts = noted.counts["partner monolingual sentences"]
        sample = _partner_sample(articles, partner_articles, article_links, counts)
        texts = chain(texts, _monolingual(sample, languages[1], mined, max_per_template, counts))
    write_mono(mono, texts)
    noted.write(notes)


def _partner_sample(
    own: Path, partners: Path, article_links: Path, counts: Counter[str]
) -> Iterator[Article]:
    """Whole articles, drawn by their ids, under our titles: those are what held-out documents go by."""
    titles = {article.id: article.title for article in read_articles(own)}
    linked_from = defaultdict(list)
    for row in read_table(article_links):
        own_id, partner_id = (row[column] for column in LINK_COLUMNS)
        linked_from[partner_id].append(titles[own_id])
    total = sum(len(article.sentences) for article in read_articles(partners))
    for article in read_articles(partners):
        drawn = crc32(article.id.encode()) / 2**32 * total < PARTNER_SENTENCES
        if drawn and len(linked_from[article.id]) == 1:
            yield article._replace(id=f"partner-{article.id}", title=linked_from[article.id][0])
        else:
            counts["not_in_the_sample"] += len(article.sentences)


def _monolingual(
    articles: Iterable[Article], language: str, mined: set[str], cap: int | None, counts: Counter[str]
) -> Iterator[MonoText]:
    siblings: Counter[int] = Counter()

    def outcome(before: str, key: str, after: str, sentence: str) -> str:
        if not mined.isdisjoint((key, before + key, key + after)):  # Two sentences may be mined as one.
            return "mined"
        siblings[shape := hash(template(sentence))] += 1
        return "template" if cap and siblings[shape] > cap else "kept"

    for article in progress(articles, "Writing monolingual text", unit=" articles"):
        keys = list(map(folded, article.sentences))
        outcomes = list(map(outcome, ["", *keys], keys, [*keys[1:], ""], article.sentences))
        counts.update(outcomes)
        kept = [sentence for sentence, end in zip(article.sentences, outcomes, strict=True) if end == "kept"]
        if kept:
            yield MonoText(article.id, article.title, language, "\n".join(kept))
