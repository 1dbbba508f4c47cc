"""`parlata why` on 100,000 and a million pairs, beside rapidfuzz over the same tables, and grep.

The pairs are babbled from Seed's words. Among them stand FLORES's real sentences, of which fragments are
asked for as people type them. Every search is a process of its own, so starting up counts.
"""

import json
import random
import subprocess
import sys
from itertools import islice
from statistics import mean, median

from anyascii import anyascii

from benchmarks.guard import LANGUAGES, babbler, real_pairs
from parlata.io.tables import REJECTION, Pair, pair_writer, write_pairs
from support import SHARED

QUERIES, WORDS = 12, 6
# It forgives case, punctuation and a typo, and gives every best line, like `why`. It tells no fate.
PEER = """
import sys
from itertools import islice
from rapidfuzz import fuzz, process, utils
best, found = 80, []
with open(sys.argv[2], encoding="utf-8") as file:
    while lines := list(islice(file, 10_000)):
        for line, score, _ in process.extract(
            sys.argv[1], lines, scorer=fuzz.partial_ratio, processor=utils.default_process, score_cutoff=best
        ):
            if score >= best:
                best, found = score, [*found, line] if score == best else [line]
print(*found)
"""
# A child's peak memory starts at its parent's, so a small process starts each search.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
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
    runs = []
    for command, pair in zip(commands, pairs, strict=True):
        said = subprocess.check_output([sys.executable, "-S", "-c", METER, *command], text=True)
        runs.append((*map(float, said.split()[-2:]), pair.text in said))
    seconds, peaks, found = zip(*runs, strict=True)
    return {"seconds": round(median(seconds), 2), "peak_mb": round(max(peaks) / 1024), "found": mean(found)}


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
            "rapidfuzz": [[sys.executable, "-c", PEER, text, table] for text in queries],
            "grep": [["grep", "-iF", "--", text, table] for text in queries],
        }
        figures[size] = {name: timed(own, planted) for name, own in commands.items()}
        print(f"{size:,} pairs, {table.stat().st_size / 1e6:.0f} MB: {figures[size]}")
    ratio = figures[size]["rapidfuzz"]["seconds"] / figures[size]["why"]["seconds"]
    return {"sizes": figures, "peer": "rapidfuzz's partial_ratio over the table", "ratio": round(ratio, 1)}
