"""./run bench mine [SHARE]: from two generated dumps to pairs.tsv, against embedding every sentence.

SHARE is the size, as a share of pmswiki's 57,000 linked articles; a tenth by default. The workflow reads,
mines and cleans. The baseline only embeds, with Parlata's own int8 encoder, and is scaled up by tokens from a
seeded sample. Both get all cores.
"""

import os
import random
import sqlite3
import time
from contextlib import closing

from benchmarks._stock import bench_folder
from benchmarks._wikis import ARTICLES, Generator
from parlata.align.encoder import load_encoder, load_tokenizer
from parlata.io.tables import read_pairs, read_table
from parlata.sources.wikipedia.articles import read_articles
from support import DOWNLOADS, prepared_labse, workflow

SOURCE = "results/pms/sources/wiki"
_SAMPLE = 3000  # Sentences. Fewer would make smaller batches of equal length, and slow the baseline.
_COUNTED = 50_000  # Sentences whose tokens are counted.


def run(scratch, arguments):
    bench_folder("../data/wikimatrix")
    encoder, cores = prepared_labse(), os.cpu_count()
    articles = round(ARTICLES * float(arguments[0] if arguments else 0.1))
    generator = Generator()
    # The whole wiki gets four shards by default. A part of it gets one for each core.
    source = {
        "type": "wikipedia",
        "partner": "ita",
        "shards": 4 if articles > ARTICLES / 3 else min(cores, 4),
    }
    source |= generator.write(scratch, articles)
    config = {"downloads": str(DOWNLOADS), "languages": {"pms": {"sources": {"wiki": source}}}}
    started = time.perf_counter()
    workflow(scratch, f"{SOURCE}/pairs.tsv", config=config)
    seconds = time.perf_counter() - started

    read = (
        article for path in (scratch / SOURCE).glob("wikipedia/*.jsonl") for article in read_articles(path)
    )
    sentences = sorted({sentence for article in read for sentence in article.sentences})
    baseline_seconds = _embedding_seconds(encoder, sentences, cores)
    kept = {pair.texts for pair in read_pairs(scratch / SOURCE / "pairs.tsv")}
    written = {pair for pair in kept if not pair[0].endswith(").")}  # Not by a bot.
    return {
        "articles": articles,
        "sentences": len(sentences),
        "cached_vectors_and_pairs": sum(map(_count_cached, (scratch / "results").rglob("*.sqlite"))),
        "pairs": len(kept),
        "precision": round(len(written & generator.translations) / max(len(written), 1), 3),
        "recall": round(len(written & generator.translations) / max(len(generator.translations), 1), 3),
        **_costs(scratch / "results/logs/pms"),
        "seconds": round(seconds, 1),
        "peer": "embedding every sentence, with LaBSE in int8 on CTranslate2",
        "peer_seconds": round(baseline_seconds, 1),
        "ratio": round(baseline_seconds / seconds, 2),
    }


def _embedding_seconds(folder, sentences, cores):
    counted = random.Random(0).sample(sentences, min(_COUNTED, len(sentences)))
    tokens = [len(encoding) for encoding in load_tokenizer(folder).encode_batch_fast(counted)]
    encoder = load_encoder(folder, cores)
    encoder.embed(["Warm up."], "ita")
    started = time.perf_counter()
    encoder.embed(counted[:_SAMPLE], "ita")
    for_each_token = (time.perf_counter() - started) / sum(tokens[:_SAMPLE])
    return for_each_token * sum(tokens) * len(sentences) / len(counted)


def _count_cached(cache):
    with closing(sqlite3.connect(cache)) as database:
        return database.execute("SELECT COUNT(*) FROM vectors").fetchone()[0]


def _costs(logs):
    """As Snakemake measured them: each costly rule's longest job, and the largest job's memory."""
    jobs = [(path.parent.name, next(read_table(path))) for path in logs.rglob("*.benchmark.tsv")]
    longest = {rule: round(float(job["s"]), 1) for rule, job in sorted(jobs, key=lambda j: float(j[1]["s"]))}
    peak = max(float(job["max_rss"]) for _, job in jobs if job["max_rss"][0].isdigit())
    return {"longest_job_seconds": longest, "peak_mb": round(peak)}
