"""./run bench guard [PAIRS...]: the leakage guard's job, by default at 100,000 and a million pairs.

The peers are the usual ways to decontaminate: shared runs of words, and fuzzy matching with rapidfuzz. Each
reads, deduplicates and writes a smaller table, and its time is scaled up. `ratio` is against the quickest
that catches 99% of the planted sentences and removes at most one other pair in a thousand.
"""

import multiprocessing
import random
import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice, pairwise

from rapidfuzz import process, utils
from rapidfuzz.distance import Indel

from parlata.corpus.training import select_pairs
from parlata.io.files import read_lines
from parlata.io.tables import Pair, read_pairs, write_pairs
from parlata.text.tidy import tidy
from support import SHARED

LANGUAGES = ("scn", "eng")
HELD_OUT, PLANTED, PEERS_PAIRS = 3000, 1000, 10_000


def real_pairs(pattern):
    sides = (map(tidy, read_lines(SHARED / pattern.format(code))) for code in LANGUAGES)
    return [Pair(*texts) for texts in zip(*sides, strict=True)]


def babbler(texts, rng):
    """New sentences with real lengths and real word pairs, which keep an index as busy as real text does."""
    following = defaultdict(list)
    for text in texts:
        for word, successor in pairwise(["", *text.split(), ""]):
            following[word].append(successor)
    lengths = [len(text.split()) for text in texts]
    while True:
        words = [""]
        for _ in range(rng.choice(lengths)):
            words.append(rng.choice(following[words[-1]]) or rng.choice(following[""]))
        yield " ".join(words[1:])


def disguise(text, rng):
    words = text.upper().replace("'", "’").split()
    words[rng.randrange(len(words))] = "mai"
    return " ".join(words).rstrip(".")


def corpus(size, held_out, others):
    rng = random.Random(size)
    sides = [babbler([pair.texts[side] for pair in others], rng) for side in (0, 1)]
    for number in range(size):
        pair = Pair(*map(next, sides))
        if number % (size // PLANTED) == 0:
            pair.text, pair.location = disguise(rng.choice(held_out).text, rng), "planted"
        yield pair


def guard_job(folder):
    start = time.perf_counter()
    outputs = (folder / name for name in ("train", "removed", "notes"))
    select_pairs([folder / "pairs"], ["a"], LANGUAGES, [], [folder / "held"], ["test"], [], *outputs)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def words_of(text):
    return utils.default_process(text).split()


def shared_runs(length, held_out):
    def runs(words):
        return zip(*(words[start:] for start in range(min(length, len(words)))), strict=False)

    known = {run for words in held_out for run in runs(words)}
    return lambda texts: [not known.isdisjoint(runs(words)) for words in texts]


def fuzzy_matches(held_out):
    """Each word is one character, which is far quicker than comparing letters."""
    letters = defaultdict(lambda: chr(len(letters) + 1))
    known = ["".join(letters[word] for word in words) for words in held_out]

    def leaks(texts):
        queries = ["".join(letters.get(word, "\0") for word in words) for words in texts]
        scores = process.cdist(
            queries, known, scorer=Indel.normalized_similarity, score_cutoff=0.75, workers=1
        )
        return scores.any(axis=1)

    return leaks


PEERS = {f"runs of {length} words": partial(shared_runs, length) for length in (13, 8, 6, 5, 4)} | {
    "rapidfuzz on words": fuzzy_matches
}


def peer_job(prepare, held_out, folder, size):
    leaks = prepare([words_of(text) for pair in held_out for text in pair.texts])
    start, seen, removed = time.perf_counter(), set(), []
    with (
        (folder / "pairs").open(encoding="utf-8") as table,
        (folder / "kept").open("w", encoding="utf-8") as out,
    ):
        next(table)
        while lines := list(islice(table, 1000)):
            words = [words_of(text) for line in lines for text in line.split("\t")[4:6]]
            found = leaks(words)
            for at, line in enumerate(lines):
                if found[2 * at] or found[2 * at + 1]:
                    removed.append(line)
                elif (key := hash((*words[2 * at], *words[2 * at + 1]))) not in seen:
                    seen.add(key)
                    out.write(line)
    caught = sum("\tplanted\t" in line for line in removed)
    return {
        "seconds": round((time.perf_counter() - start) * size / PEERS_PAIRS, 1),
        "planted_caught": caught / PLANTED,
        "share_of_others_removed": round((len(removed) - caught) / (PEERS_PAIRS - PLANTED), 4),
    }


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

    write_pairs(scratch / "pairs", LANGUAGES, corpus(PEERS_PAIRS, held_out, seed[HELD_OUT:]))
    peers = {name: peer_job(prepare, held_out, scratch, size) for name, prepare in PEERS.items()}
    for name, figure in peers.items():
        print(name, figure)
    precise = (
        x
        for x in peers
        if peers[x]["planted_caught"] >= 0.99 and peers[x]["share_of_others_removed"] <= 0.001
    )
    peer = min(precise, key=lambda name: peers[name]["seconds"])
    return {
        "sizes": figures,
        "peers": peers,
        "peer": peer,
        "ratio": round(peers[peer]["seconds"] / seconds, 2),
    }
