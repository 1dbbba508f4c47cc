"""What the aligning and mining benchmarks share: a timed run, and LaBSE alone as the peer."""

import json
import os
import random
import subprocess
import sys
import time

from parlata.align.encoder import QuantisedEncoder
from parlata.io.files import read_json
from support import DOWNLOADS, SHARED, prepared_labse, workflow

_BATCH = 32  # The library's default.


def bench_folder(name):
    if not (SHARED / "bench" / name).exists():
        sys.exit(f"This benchmark needs the reference data in {SHARED / 'bench' / name}.")
    return SHARED / "bench" / name


def timed_source(scratch, language, source, table, gold):
    """Build one table of a source with nothing cached but the prepared encoder; its time and accuracy."""
    config = {"downloads": str(DOWNLOADS), "languages": {language: {"sources": {"timed": source}}}}
    workflow(scratch, DOWNLOADS / "scales" / f"{prepared_labse().name}.json", config=config)
    target = f"results/{language}/sources/timed/{table}"
    started = time.perf_counter()
    workflow(scratch, target)
    seconds = time.perf_counter() - started
    scorer = [sys.executable, SHARED / "bench" / "score_pairs.py", gold, scratch / target]
    return seconds, json.loads(subprocess.run(scorer, check=True, capture_output=True).stdout)


def against_embedding(seconds, peer, calls, share, before=0):
    """Our `seconds` against a peer that spends `before` seconds and then embeds each list in `calls`.

    `ratio` gives it our own int8 encoder, and all texts at once. `paper_ratio` gives it LaBSE as published.
    """
    started = time.perf_counter()
    QuantisedEncoder(prepared_labse(), os.cpu_count()).embed(sorted(set().union(*calls)), "und")
    peer_seconds, paper_seconds = (
        time.perf_counter() - started + before,
        _stock_seconds(calls, share) + before,
    )
    return {
        "seconds": round(seconds, 1),
        "peer": f"{peer}, with LaBSE in int8 on CTranslate2",
        "peer_seconds": round(peer_seconds, 1),
        "paper_seconds": round(paper_seconds, 1),
        "paper_ratio": round(paper_seconds / seconds, 2),
        "ratio": round(peer_seconds / seconds, 2),
    }


def _stock_seconds(calls, share):
    """The time that LaBSE takes to load and `encode` each list in `calls`, on all cores.

    Only a seeded random `share` of the batches is run. It is scaled up by tokens, padding included.
    """
    folder = read_json(prepared_labse() / "encoder.json")["original"]
    started = time.perf_counter()
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(folder, device="cpu", local_files_only=True)
    loading = time.perf_counter() - started

    def tokens(batches):
        padded = (
            model.tokenizer(batch, padding=True, truncation=True, max_length=model.max_seq_length).input_ids
            for batch in batches
        )
        return sum(len(ids) for batch in padded for ids in batch)

    ordered = [sorted(texts, key=len, reverse=True) for texts in calls]
    batches = [texts[start : start + _BATCH] for texts in ordered for start in range(0, len(texts), _BATCH)]
    sample = random.Random(0).sample(batches, max(1, round(share * len(batches))))
    if len(sample) < len(batches):
        print(
            f"paper_seconds is scaled up from {len(sample)} of {len(batches)} batches; `all` runs them all."
        )
    model.encode(["Warm up."])
    started = time.perf_counter()
    for batch in sample:
        model.encode(batch, batch_size=_BATCH)
    return loading + (time.perf_counter() - started) * tokens(batches) / tokens(sample)


def share_of(arguments, default):
    return 1 if arguments == ["all"] else float(arguments[0]) if arguments else default
