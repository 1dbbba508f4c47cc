"""./run bench meaning [fit]: rescore mined pairs that people judged (REFreSD), against LaBSE's cosine.

`ratio` is how many times as often the cosine ranks a pair wrongly. With `fit`, this prints the two constants
of align/mining/meaning.py instead.
"""

import json
import subprocess
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks._stock import bench_folder
from parlata.align.cache import open_encoder
from parlata.align.mining.meaning import Meaning, cover
from parlata.align.surface import Surface
from parlata.io.tables import read_pairs, read_table, write_table
from support import DOWNLOADS, prepared_labse, workflow

LANGUAGES = ("fra", "eng")
SOURCE = "results/fra/sources/judged"


def run(scratch, arguments):
    gold = bench_folder("refresd.tsv")
    meanings = {(row["fra"], row["eng"]): row["meaning"] for row in read_table(gold)}
    if arguments == ["fit"]:
        return _fit(scratch, meanings)
    encoder = prepared_labse()
    write_table(scratch / "pairs.tsv", LANGUAGES, meanings)
    source = {"type": "parallel", "partner": "eng", "path": "pairs.tsv", "rescore": True}
    config = {"downloads": str(DOWNLOADS), "languages": {"fra": {"sources": {"judged": source}}}}
    workflow(scratch, f"{SOURCE}/pairs.tsv", config=config)
    scorer = [sys.executable, gold.with_name("score_meaning.py"), gold, scratch / SOURCE]
    figures = json.loads(subprocess.run(scorer, check=True, capture_output=True).stdout)

    (cache,) = (scratch / "results").rglob("*.sqlite")
    with open_encoder(encoder, cache, threads=1) as model:
        ours, theirs = map(model.embed, zip(*meanings, strict=True), LANGUAGES)
    baseline = roc_auc_score(
        [meaning == "same" for meaning in meanings.values()], (ours * theirs).sum(axis=1)
    )
    _print_reliability(read_pairs(scratch / SOURCE / "aligned.tsv"), meanings)
    return figures | {
        "peer": "LaBSE's cosine",
        "peer_auc": round(baseline, 3),
        "ratio": round((1 - baseline) / (1 - figures["auc"]), 2),
    }


def _print_reliability(pairs, meanings):
    """An honest score is the share of such pairs that mean the same."""
    judged = [(pair.score, meanings[pair.texts] == "same") for pair in pairs if pair.texts in meanings]
    scores, same = np.array(judged).T
    bands = np.minimum(scores * 5 // 1, 4)
    for band in np.unique(bands):
        chosen = bands == band
        print(f"{chosen.sum():4} pairs score {scores[chosen].mean():.2f}; {same[chosen].mean():.0%} are same")


def _fit(scratch, meanings):
    """Unrelated pairs are left out, since rivalry accounts for them."""
    pairs = [pair for pair, meaning in meanings.items() if meaning != "unrelated"]
    surface = Surface(*zip(*meanings, strict=True))
    surface.learn(pairs)
    with open_encoder(prepared_labse(), scratch / "cache.sqlite", threads=1) as model:
        cosines = model.word_cosines(pairs, LANGUAGES)
    coverages = [cover(pair, matrix, surface.words) for pair, matrix in zip(pairs, cosines, strict=True)]
    divergences = list(map(Meaning.fit(coverages).divergence, coverages))
    same = [meanings[pair] == "same" for pair in pairs]
    fitted = LogisticRegression(C=1e6).fit(np.c_[divergences], same)
    return {"INTERCEPT": round(float(fitted.intercept_[0]), 1), "SLOPE": round(float(fitted.coef_[0, 0]), 1)}
