"""./run bench mine [SHARE|all]: mine two wikis, against embedding every sentence with stock LaBSE.

Both sides start from the same cleaned sentences, load their model, and get one core.
"""

import sqlite3
import time
from contextlib import closing

from benchmarks._stock import bench_folder, share_of, stock_seconds
from parlata.align.mining.articles import mine_articles
from parlata.config.wikipedia import MINED
from parlata.io.tables import read_pairs
from parlata.sources.wikipedia.articles import read_articles
from parlata.sources.wikipedia.read import read_partner, read_wiki
from support import prepared_labse

WIKIS = ("scn", "pms")


def run(scratch, arguments):
    encoder = prepared_labse()
    sentences, seconds, cached_seconds, embedded, links = [], 0, 0, 0, 0
    for language in WIKIS:
        folder = scratch / language
        inputs = _read(language, folder)
        sentences += {
            s: None for path in inputs[:2] for article in read_articles(path) for s in article.sentences
        }
        cache, mined, notes = folder / "cache.sqlite", folder / "mined.tsv", folder / "notes.json"
        job = (*inputs, encoder, cache, (language, "ita"), "margin", 0, 1, mined, notes)
        seconds += _seconds(mine_articles, *job, threads=1)
        cached_seconds += _seconds(mine_articles, *job, threads=1)
        links += sum(pair.score >= MINED.min_score for pair in read_pairs(mined))
        with closing(sqlite3.connect(cache)) as database:
            embedded += database.execute("SELECT COUNT(*) FROM vectors").fetchone()[0]

    baseline_seconds = stock_seconds([sentences], share_of(arguments, default=0.08), threads=1)
    return {
        "sentences": len(sentences),
        "embedded": embedded,
        "links": links,
        "seconds": round(seconds, 1),
        "seconds_with_cache": round(cached_seconds, 1),
        "baseline_seconds": round(baseline_seconds, 1),
        "ratio": round(baseline_seconds / seconds, 2),
    }


def _seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def _read(language, folder):
    folder.mkdir()
    given = bench_folder(f"wiki-{language}")
    own, partner, links, notes = (
        folder / name for name in ("own.jsonl", "partner.jsonl", "links.tsv", "notes.json")
    )
    read_wiki(language, list(given.glob(f"{language}wiki*.xml.bz2")), [], own, notes, threads=1)
    partner_files = list(given.glob("itwiki*.xml.bz2")), list(given.glob("itwiki*.txt.bz2"))
    read_partner(
        "ita", "it", own, next(given.glob("*.sql.gz")), *partner_files, [], partner, links, notes, threads=1
    )
    return own, partner, links
