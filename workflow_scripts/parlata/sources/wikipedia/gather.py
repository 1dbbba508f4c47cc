"""Join a wiki's mined shards, and write what is left as monolingual text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from parlata.io.notes import Notes
from parlata.io.tables import Languages, MonoText, extra_columns, read_pairs, write_mono, write_pairs
from parlata.runtime.progress import progress
from parlata.sources.wikipedia.articles import Article, read_articles
from parlata.text.keys import folded, template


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
) -> None:
    """Links are written best first, so that a cap on templates keeps the best."""
    noted = Notes.read(shard_notes)
    pairs = sorted(chain.from_iterable(map(read_pairs, shard_links)), key=lambda pair: -(pair.score or 0))
    if languages:
        write_pairs(links, languages, pairs, extra_columns(shard_links[0]))
    else:
        links.touch()
    mined = {folded(pair.text) for pair in pairs if min_score is None or (pair.score or 0) >= min_score}
    write_mono(mono, _monolingual(read_articles(articles), language, mined, max_per_template, noted))
    noted.write(notes)


def _monolingual(
    articles: Iterable[Article], language: str, mined: set[str], cap: int | None, noted: Notes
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
        noted.counts["monolingual sentences"].update(outcomes)
        kept = [sentence for sentence, end in zip(article.sentences, outcomes, strict=True) if end == "kept"]
        if kept:
            yield MonoText(article.id, article.title, language, "\n".join(kept))
