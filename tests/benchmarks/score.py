"""Ten systems on 1,000 sentences, with intervals and paired tests, beside sacreBLEU's paired bootstrap.

We use one core. The peer gets all of them (`--paired-jobs`); `ratio_on_one_core` is for its default.
"""

import logging
import random
import sys
import time
from itertools import chain

from sacrebleu import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer
from snakemake.utils import available_cpu_count

from parlata.evaluate.bootstrap import Bootstrap, compare
from parlata.evaluate.metrics import Scorer
from parlata.io.files import read_lines
from support import SHARED

SENTENCES, SYSTEMS = 1000, 10
STOCK = {"BLEU": BLEU, "chrF": CHRF, "chrF++": lambda **given: CHRF(word_order=2, **given), "TER": TER}


def simulated(reference, source, faults, rng):
    """The reference with some words left untranslated or dropped, and perhaps a phrase moved."""
    words = [
        rng.choice(source.split()) if rng.random() < faults else word
        for word in reference.split()
        if rng.random() > faults / 5
    ]
    if words and rng.random() < 2 * faults:
        start = rng.randrange(len(words))
        phrase, words[start : start + 3] = words[start : start + 3], []
        place = rng.randint(0, len(words))
        words[place:place] = phrase
    return " ".join(words)


def ours(systems, references, metrics):
    """Every system against every other: 45 tests a metric."""
    scorer, bootstrap = Scorer(), Bootstrap(range(len(references)), len(systems))
    rows, scores = [[reference] for reference in references], []
    for metric in metrics:
        estimates = {
            name: bootstrap.estimate(scorer.counts(metric, own, rows)) for name, own in systems.items()
        }
        differences = [found.difference for found in compare(estimates)]
        assert all(low <= high for low, high in (one.interval for one in (*estimates.values(), *differences)))
        scores += [estimate.value for estimate in estimates.values()]
    return scores


def sacrebleus(systems, references, metrics, jobs):
    """Every system against the first: 9 tests a metric."""
    prepared = {metric: STOCK[metric](references=[references]) for metric in metrics}
    test = PairedTest(list(systems.items()), prepared, None, test_type="bs", n_samples=1000, n_jobs=jobs)
    _, results = test()
    return [result.score for name, column in results.items() if name != "System" for result in column]


def timed(scoring, *arguments):
    for tokenizer in (Tokenizer13a, TokenizerRegexp, TercomTokenizer):
        tokenizer.__call__.cache_clear()
    start = time.perf_counter()
    return scoring(*arguments), time.perf_counter() - start


def run(scratch, arguments):
    if not (SHARED / "data").exists():
        sys.exit(f"This benchmark needs the reference data in {SHARED / 'data'}.")
    logging.disable(logging.WARNING)
    metrics = arguments or list(STOCK)
    files = ("data/flores200/{}_Latn.dev", "data/seed/{}_Latn.txt")
    sources, references = (
        list(chain.from_iterable(read_lines(SHARED / file.format(code)) for file in files))[:SENTENCES]
        for code in ("ita", "scn")
    )
    rng = random.Random(0)
    systems = {"copy": sources} | {
        f"simulated {number}": [
            simulated(*texts, 0.15 + 0.05 * number, rng) for texts in zip(references, sources, strict=True)
        ]
        for number in range(1, SYSTEMS)
    }
    scores, seconds = timed(ours, systems, references, metrics)
    print(f"Parlata, {', '.join(metrics)}: {seconds:.1f} s")
    cores = available_cpu_count()
    expected, baseline = timed(sacrebleus, systems, references, metrics, cores)
    _, on_one_core = timed(sacrebleus, systems, references, metrics, 1)
    print(f"sacreBLEU's paired bootstrap: {baseline:.1f} s on {cores} cores, and {on_one_core:.1f} s on one")
    if scores != expected:
        sys.exit(f"The scores differ:\n{scores}\n{expected}")
    return {
        "equal_scores": len(scores),
        "seconds": round(seconds, 1),
        "baseline_seconds": round(baseline, 1),
        "ratio_on_one_core": round(on_one_core / seconds, 1),
        "peer": f"sacreBLEU's paired bootstrap on {cores} cores",
        "ratio": round(baseline / seconds, 1),
    }
