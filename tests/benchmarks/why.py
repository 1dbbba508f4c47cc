"""`parlata why` on 100,000 and a million pairs, beside rapidfuzz over the same tables, and grep.

The pairs are babbled from Seed's words. Among them stand FLORES's real sentences, of which fragments are
asked for as people type them. Every search is a process of its own, so starting up counts.
"""

import json
import os
import random
import subprocess
import sys
import time
from itertools import islice
from statistics import median

from anyascii import anyascii

from benchmarks.guard import LANGUAGES, babbler, real_pairs
from parlata.io.tables import REJECTION, Pair, pair_writer, write_pairs
from support import SHARED

QUERIES, PEER_QUERIES, WORDS = 12, 3, 6
# It forgives case, punctuation and a typo, like `why`, and streams the table in batches.
PEER = """
import sys
from itertools import islice
from rapidfuzz import fuzz, process, utils
best = (0, "")
with open(sys.argv[2], encoding="utf-8") as file:
    while best[0] < 100 and (lines := list(islice(file, 10_000))):
        found = process.extractOne(
            sys.argv[1], lines, scorer=fuzz.partial_ratio, processor=utils.default_process,
            score_cutoff=max(80, best[0]),
        )
        best = max(best, (found[1], found[0])) if found else best
print(best[1])
"""


def typed(pair, number, rng):
    """By turns: as printed; with no case or accents; and with a typo too."""
    words = pair.texts[number % 2].split()
    start = rng.randrange(len(words) - WORDS + 1)
    text = " ".join(words[start : start + WORDS])
    if number % 3:
        text = anyascii(text).lower()
    if number % 3 == 2:
        at = rng.choice([index for index, letter in enumerate(text) if letter.isalpha()])
        text = text[:at] + text[at + 1 :]
    return text


def write_results(folder, size, planted):
    """As a run leaves them. Return the table that the peers read."""
    source, corpus = folder / "results/scn/sources/big", folder / "results/scn/corpus/scn-eng"
    for made in (source, corpus):
        made.mkdir(parents=True, exist_ok=True)
    entry = {"sources": {"big": {"type": "parallel", "partner": "eng", "path": "big.tsv"}}}
    (folder / "parlata.yaml").write_text(json.dumps({"languages": {"scn": entry}}))
    seed, rng = real_pairs("data/seed/{}_Latn.txt"), random.Random(0)
    # Babbling is slow, so the rows are new combinations of 20,000 sentences a side.
    sides = [list(islice(babbler([pair.texts[side] for pair in seed], rng), 20_000)) for side in (0, 1)]
    places = dict(zip(rng.sample(range(size), len(planted)), planted, strict=True))
    with (
        pair_writer(source / "pairs.tsv", LANGUAGES) as keep,
        pair_writer(corpus / "train.tsv", LANGUAGES, ["source"]) as train,
    ):
        for number in range(size):
            texts = places[number].texts if number in places else map(rng.choice, sides)
            keep(pair := Pair(*texts, "", f"big.tsv:{number + 2}", extra={"source": "big"}))
            train(pair)
    write_pairs(source / "rejected.tsv", LANGUAGES, [], REJECTION)
    return source / "pairs.tsv"


def timed(commands, pairs):
    """The median seconds, the peak memory, and the share of the answers that have the pair."""
    seconds, peak, found = [], 0, 0
    for command, pair in zip(commands, pairs, strict=False):
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            found += pair.text in process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
    return {
        "seconds": round(median(seconds), 2),
        "peak_mb": round(peak / 1024),
        "found": found / len(seconds),
    }


def run(scratch, arguments):
    if not (SHARED / "data").exists():
        sys.exit(f"This benchmark needs the reference data in {SHARED / 'data'}.")
    rng, figures = random.Random(0), {}
    planted = rng.sample(real_pairs("data/flores200/{}_Latn.dev"), QUERIES)
    queries = [typed(pair, number, rng) for number, pair in enumerate(planted)]
    for size in map(int, arguments or (100_000, 1_000_000)):
        table = write_results(scratch, size, planted)
        commands = {
            "why": [
                [sys.executable, "-m", "parlata", "why", text, "--directory", scratch] for text in queries
            ],
            "rapidfuzz": [[sys.executable, "-c", PEER, text, table] for text in queries[:PEER_QUERIES]],
            "grep": [["grep", "-iF", "--", text, table] for text in queries],
        }
        figures[size] = {name: timed(own, planted) for name, own in commands.items()}
        print(f"{size:,} pairs, {table.stat().st_size / 1e6:.0f} MB: {figures[size]}")
    ratio = figures[size]["rapidfuzz"]["seconds"] / figures[size]["why"]["seconds"]
    return {"sizes": figures, "peer": "rapidfuzz's partial_ratio over the table", "ratio": round(ratio, 1)}
