"""The leakage guard's job at 100,000 and a million pairs, beside fuzzy matching with rapidfuzz."""

import multiprocessing
import random
import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

from rapidfuzz import fuzz, process, utils

from parlata.corpus.training import select_pairs
from parlata.io.files import read_lines
from parlata.io.tables import Pair, read_pairs, write_pairs
from parlata.text.tidy import tidy
from support import SHARED

LANGUAGES = ("scn", "eng")
HELD_OUT, PLANTED, BASELINE_SAMPLE = 3000, 1000, 100


def real_pairs(pattern):
    sides = (map(tidy, read_lines(SHARED / pattern.format(code))) for code in LANGUAGES)
    return [Pair(*texts) for texts in zip(*sides, strict=True)]


def babbler(texts, chance):
    """New sentences with real lengths and real word pairs, which keep an index as busy as real text does."""
    following = defaultdict(list)
    for text in texts:
        for word, successor in pairwise(["", *text.split(), ""]):
            following[word].append(successor)
    lengths = [len(text.split()) for text in texts]
    while True:
        words = [""]
        for _ in range(chance.choice(lengths)):
            words.append(chance.choice(following[words[-1]]) or chance.choice(following[""]))
        yield " ".join(words[1:])


def disguise(text, chance):
    words = text.upper().replace("'", "’").split()
    words[chance.randrange(len(words))] = "mai"
    return " ".join(words).rstrip(".")


def corpus(size, held_out, others):
    chance = random.Random(size)
    sides = [babbler([pair.texts[side] for pair in others], chance) for side in (0, 1)]
    for number in range(size):
        pair = Pair(*map(next, sides))
        if number % (size // PLANTED) == 0:
            pair.text, pair.location = disguise(chance.choice(held_out).text, chance), "planted"
        yield pair


def guard_job(folder):
    start = time.perf_counter()
    outputs = (folder / name for name in ("train", "removed", "notes"))
    select_pairs([folder / "pairs"], ["a"], LANGUAGES, [], [folder / "held"], ["test"], [], *outputs)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run(scratch, arguments):
    if not (SHARED / "data").exists():
        sys.exit(f"This benchmark needs the reference data in {SHARED / 'data'}.")
    seed = real_pairs("data/seed/{}_Latn.txt")
    held_out = [*real_pairs("data/flores200/{}_Latn.dev"), *seed][:HELD_OUT]
    write_pairs(scratch / "held", LANGUAGES, held_out)
    figures = {}
    for size in map(int, arguments or (100_000, 1_000_000)):
        write_pairs(scratch / "pairs", LANGUAGES, corpus(size, held_out, seed[HELD_OUT:]))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            seconds, peak_mb = fresh.submit(guard_job, scratch).result()
        leaks = [pair for pair in read_pairs(scratch / "removed") if pair.extra["reason"] == "leak"]
        caught = sum(pair.location == "planted" for pair in leaks)
        figures[size] = {
            "seconds": round(seconds, 1),
            "peak_mb": round(peak_mb),
            "planted_caught": caught / PLANTED,
            "others_removed": len(leaks) - caught,
        }
        print(f"{size:,} pairs against {2 * HELD_OUT:,} held-out sentences: {figures[size]}")

    sentences = [utils.default_process(text) for pair in held_out for text in pair.texts]
    sample = [text for pair in corpus(PLANTED, held_out, seed[HELD_OUT:]) for text in pair.texts[1:]]
    start = time.perf_counter()
    queries = [utils.default_process(text) for text in sample[: 2 * BASELINE_SAMPLE]]
    process.cdist(queries, sentences, scorer=fuzz.ratio, score_cutoff=80, workers=1)
    baseline = (time.perf_counter() - start) * size / BASELINE_SAMPLE
    print(
        f"Comparing every sentence with fuzz.ratio, scaled up from {BASELINE_SAMPLE} pairs: {baseline:.0f} s"
    )
    return {"sizes": figures, "baseline_seconds": round(baseline), "ratio": round(baseline / seconds, 1)}
