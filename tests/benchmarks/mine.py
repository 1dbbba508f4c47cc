"""./run bench mine [SAMPLE|all]: mine two wikis, against embedding every sentence with sentence-transformers.

Both sides start from the same cleaned sentences, load their model, and get one core. The baseline embeds
a seeded random SAMPLE of the sentences (default 600) and is scaled up by tokens; `all` embeds them all.
"""

import random
import sqlite3
import sys
import time
from contextlib import closing

from parlata.align.mining.articles import mine_articles
from parlata.config.wikipedia import MINED
from parlata.files import read_json
from parlata.sources.wikipedia.articles import read_articles
from parlata.sources.wikipedia.read import read_partner, read_wiki
from parlata.tables import read_pairs
from support import SHARED, prepared_labse

WIKIS = ("scn", "pms")
_BATCH = 32  # The library's default.


def run(scratch, arguments):
    if not (SHARED / "bench").exists():
        sys.exit(f"This benchmark needs the dumps in {SHARED / 'bench'}.")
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

    size = len(sentences) if arguments == ["all"] else int(arguments[0]) if arguments else 600
    baseline_seconds = _baseline(read_json(encoder / "encoder.json")["original"], sentences, size)
    if size < len(sentences):
        print(
            f"The baseline is scaled up from {size} of the {len(sentences)} sentences; `all` runs it whole."
        )
    return {
        "sentences": len(sentences),
        "embedded": embedded,
        "links": links,
        "seconds": round(seconds, 1),
        "seconds_with_cache": round(cached_seconds, 1),
        "baseline_sample": size,
        "baseline_seconds": round(baseline_seconds, 1),
        "ratio": round(baseline_seconds / seconds, 2),
    }


def _seconds(function, *arguments, **options):
    started = time.process_time()
    function(*arguments, **options)
    return time.process_time() - started


def _read(language, folder):
    folder.mkdir()
    given = SHARED / "bench" / f"wiki-{language}"
    own, partner, links, notes = (
        folder / name for name in ("own.jsonl", "partner.jsonl", "links.tsv", "notes.json")
    )
    read_wiki(language, list(given.glob(f"{language}wiki*.xml.bz2")), [], own, notes, threads=1)
    partner_files = list(given.glob("itwiki*.xml.bz2")), list(given.glob("itwiki*.txt.bz2"))
    read_partner(
        "ita", "it", own, next(given.glob("*.sql.gz")), *partner_files, [], partner, links, notes, threads=1
    )
    return own, partner, links


def _baseline(model_folder, sentences, size):
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    started = time.process_time()
    model = SentenceTransformer(model_folder, device="cpu", local_files_only=True)
    loading = time.process_time() - started
    sample = random.Random(0).sample(sentences, size)
    embedding = _seconds(model.encode, sample, batch_size=_BATCH)
    return loading + embedding * _padded_tokens(model, sentences) / _padded_tokens(model, sample)


def _padded_tokens(model, sentences):
    """As `encode` batches them. A sample has more padding than the whole, which must not be scaled up."""
    ordered = sorted(sentences, key=len, reverse=True)
    lengths = [
        len(ids)
        for ids in model.tokenizer(ordered, truncation=True, max_length=model.max_seq_length).input_ids
    ]
    batches = (lengths[start : start + _BATCH] for start in range(0, len(lengths), _BATCH))
    return sum(max(batch) * len(batch) for batch in batches)
