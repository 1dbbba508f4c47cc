"""Fit resources/phrase_weights.json for the highest expected chrF, going on from the weights that it has.

    python tests/fit_phrases.py                 # the search's
    python tests/fit_phrases.py results/scn     # the ranking's

The second takes the results of a run that trained `small` on Seed's Sicilian and Italian. Each needs the
reference data, and takes a few minutes.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks._corpora import CORPORA
from parlata.evaluate.chrf import character_counts
from parlata.io.files import read_json, write_json
from parlata.io.tables import read_pairs
from parlata.models.decoder import Decoder
from parlata.models.phrases.language import ORDERS
from parlata.models.phrases.learning import WEIGHTS, learn
from parlata.models.phrases.model import WIDER
from parlata.models.phrases.ranking import FEATURES, scored_stretches
from parlata.models.phrases.tokens import detokenise, tokenise
from parlata.text.tidy import tidy

ROUNDS = 4
HELD_OUT = 25  # One training pair in so many is tuned on instead.
OTHER_LINES = 150  # For English, which is only to keep the weights from suiting related languages alone.
TRUST = 0.01  # The cost, in points of chrF, of moving a weight by 1 in a round.


def chrf(counts):
    """Of sacreBLEU's counts, which lie along the last axis."""
    offered, wanted, shared = np.moveaxis(counts.reshape(*counts.shape[:-1], -1, 3), -1, 0)
    precision, recall = ((shared / side.clip(1)).mean(axis=-1) for side in (offered, wanted))
    return 500 * precision * recall / (4 * precision + recall).clip(1e-9)


def gains(texts, references):
    """Each line's chrF, weighted by its length as a corpus's chrF weighs it."""
    counts = character_counts(texts, references)
    return chrf(counts) * counts[:, 1] / 130


def fitted(pools, weights, least, trust=TRUST):
    """Each pool holds one sentence's guesses, as pairs of features and gain."""
    sizes = np.array(list(map(len, pools)))
    starts = np.cumsum(sizes) - sizes
    features = np.array([own - pool[0][0] for pool in pools for own, _ in pool])
    gained = np.array([gain for pool in pools for _, gain in pool])

    def loss(tried):
        scores = features @ tried
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        shares = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        expected = np.add.reduceat(shares * gained, starts)
        slope = shares * (gained - np.repeat(expected, sizes)) @ features / len(pools)
        moved = tried - weights
        return trust * moved @ moved - expected.mean(), 2 * trust * moved - slope

    bounds = [(one, None) for one in least]
    return minimize(loss, weights, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60}).x


class Task:
    def __init__(self, name, translator, pairs):
        self.name, self.translator = name, translator
        self.sentences = [translator.sentence(tokenise(source)) for source, _ in pairs]
        self.references = [reference for _, reference in pairs]
        self.pools = [{} for _ in pairs]

    def guesses(self, sentence, width, weights):
        self.translator.weights = weights
        return self.translator.guesses(sentence, width)

    def explore(self, weights, least, rng):
        """Add the best guesses under these weights, and under others near them. Gives their chrF."""
        best, new = [], []
        for sentence, reference, pool in zip(self.sentences, self.references, self.pools, strict=True):
            near = np.maximum(least, rng.normal(weights, 0.1 + 0.2 * abs(weights), (3, len(weights))))
            found = [self.guesses(sentence, 8, weights)]
            found += [self.guesses(sentence, 2, other) for other in near]
            best.append(found[0].texts[0])
            distinct = {own.tobytes(): (text, own) for one in found for text, own in zip(*one, strict=True)}
            new += [(text, reference, pool, own) for key, (text, own) in distinct.items() if key not in pool]
        texts, references, pools, features = zip(*new, strict=True)
        for pool, own, gain in zip(pools, features, gains(texts, references), strict=True):
            pool[own.tobytes()] = own, gain
        return chrf(character_counts(best, self.references).sum(axis=0))


def tasks():
    for name in ("sicilian", "english", "calabrese"):
        languages, train, tuned_on, _ = CORPORA[name]()
        sets = {name: tuned_on[:OTHER_LINES] if name == "english" else tuned_on}
        if name == "sicilian":
            sets["seed"] = train[::HELD_OUT]
            del train[::HELD_OUT]
        model = learn({languages: train})
        for label, pairs in sets.items():
            for way in (1, -1):
                direction = languages[::way]
                yield Task(
                    f"{label} into {direction[1]}", model.translator(direction), [x[::way] for x in pairs]
                )


def fit_search():
    everything, rng = list(tasks()), np.random.default_rng(0)
    names, weights = everything[0].translator.features, everything[0].translator.weights
    least = [0.01 if name in ORDERS else -np.inf for name in names]  # The search prunes by that.
    for _ in range(ROUNDS):
        print(
            *(f"{task.name} {task.explore(weights, least, rng):.2f}" for task in everything),
            sep=", ",
            flush=True,
        )
        weights = fitted([list(pool.values()) for task in everything for pool in task.pools], weights, least)
    return {"search": dict(zip(names, weights.round(3).tolist(), strict=True))}


def ranking_pools(decoder, pairs, direction):
    """Each stretch's guesses. Their gain is the whole sentence's, with the other stretches at their first."""
    sources = decoder.spelled([tidy(source) for source, _ in pairs], direction[0])
    parts = [list(decoder.network.parts(source, direction)) for source in sources]
    scorer = partial(decoder.network.log_ps, direction=direction)
    scored = scored_stretches(decoder.phrases.translator(direction), parts, 4 * WIDER, scorer)
    for stretches, (_, reference) in zip(scored, pairs, strict=True):
        for stretch in stretches:
            texts = [
                detokenise([x for one in stretches for x in (guess if one is stretch else one.guesses[0])])
                for guess in stretch.guesses
            ]
            yield list(zip(stretch.features, gains(texts, [reference] * len(texts)), strict=True))


def fit_ranking(results):
    decoder, (languages, _, tuned_on, _) = Decoder(results / "models/small", 1), CORPORA["sicilian"]()
    decoder.phrases.weights = read_json(WEIGHTS)
    pairs = tuned_on + [pair.texts for pair in read_pairs(results / "corpus/scn-ita/valid.tsv")]
    pools = [
        pool
        for way in (1, -1)
        for pool in ranking_pools(decoder, [x[::way] for x in pairs], languages[::way])
    ]
    weights = fitted(pools, np.eye(len(FEATURES))[0] / 2, [-np.inf] * len(FEATURES), TRUST / 10)
    return {"ranking": dict(zip(FEATURES, (weights / weights[0]).round(3).tolist(), strict=True))}


if __name__ == "__main__":
    found = fit_ranking(Path(sys.argv[1])) if sys.argv[1:] else fit_search()
    write_json(WEIGHTS, read_json(WEIGHTS) | found)
