"""Fit resources/phrase_weights.json for the highest expected chrF, starting from the weights that it has.

    python tests/fit_phrases.py                 # the search's
    python tests/fit_phrases.py results/scn     # the ranking's

The second takes the results of a run that trained `small` on Seed's Sicilian and Italian. Each needs the
reference data, and takes a few minutes. To add a feature, give it a row of zeros in the file first.

A choice is one stretch of a sentence with its best guesses, while the rest stays as it is. That tells far
more about each option than the guesses for a whole sentence do.
"""

import json
import re
import sys
from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse
from scipy.optimize import minimize

from benchmarks._corpora import CORPORA
from parlata.io.files import read_json
from parlata.io.tables import read_pairs
from parlata.models.decoder import Decoder
from parlata.models.phrases.learning import WEIGHTS, learn
from parlata.models.phrases.model import WIDER
from parlata.models.phrases.ranking import FEATURES, rankings
from parlata.models.phrases.tokens import GLUE, tokenise, words_in
from parlata.models.phrases.translator import Weights
from parlata.text.tidy import tidy

ROUNDS = 2
HELD_OUT = 16  # One training pair in so many is tuned on instead.
OTHER_LINES = 200  # For English, which is only to keep the weights from suiting related languages alone.
STRETCH, WIDTH = 3, 24  # Tokens, and guesses for them.
UNITS = 32
DECAY = 6  # Of the units' weights; the linear ones have 1.
ENTROPY = 0.25  # A reward for doubt, which keeps the loss smooth.
# chrF alone would pay for stray short words and overlook agreement, so whole words count too.
WORDS, LETTER_COST = 1.0, 0.15


class Choice(NamedTuple):
    options: list[list[int]]  # Of each guess, as rows of the features.
    log_ps: np.ndarray  # Guesses by n-gram models.
    gains: np.ndarray


@njit
def shared_ngrams(symbols, bounds, order):
    """For each text after the first, the mean number of n-grams that it shares with the first."""
    wanted, used = np.zeros(1 << 16, np.int16), np.zeros(1 << 16, np.int16)
    shared = np.zeros(len(bounds) - 1)
    for text in range(len(shared)):
        keys = []
        for start in range(bounds[text], bounds[text + 1]):
            digest = 0
            for symbol in symbols[start : min(start + order, bounds[text + 1])]:
                digest = (digest + symbol) * 0x1E3779B97F4A7C15
                keys.append(digest >> 40 & 0xFFFF)
        for key in keys:
            wanted[key] += text == 0
            used[key] += 1
            shared[text] += used[key] <= wanted[key]
        for key in keys:
            used[key] = 0
    return shared[1:] / order


def matches(stretches, reference, order):
    """Of the sentence with each guess in turn, and the other stretches at their first."""
    firsts = [guesses[0] for guesses in stretches]
    texts = [reference]
    for place, guesses in enumerate(stretches):
        before, after = "".join(firsts[:place]), "".join(firsts[place + 1 :])
        texts += [before + guess + after for guess in guesses]
    symbols = np.frombuffer("".join(x[:1].lower() + x[1:] for x in texts).encode("utf-32-le"), np.uint32)
    return shared_ngrams(symbols.astype(np.int64), np.cumsum([0, *map(len, texts)]), order)


def gains(stretches, reference):
    """For each stretch, its guesses' gains: a corpus's chrF, made linear. A guess is a list of tokens."""
    symbols = defaultdict(map(chr, count(0x4E00)).__next__)

    def letters(tokens):
        return "".join(tokens).replace(GLUE, "")

    def words(tokens):
        return "".join([symbols[token.lower()] for token in tokens])

    spelled, worded = ([list(map(key, guesses)) for guesses in stretches] for key in (letters, words))
    found = matches(spelled, "".join(reference.split()), 6) + WORDS * matches(
        worded, words(tokenise(reference)), 2
    )
    found -= LETTER_COST * np.array([len(guess) for guesses in spelled for guess in guesses])
    return np.split(found, np.cumsum(list(map(len, stretches)))[:-1])


def fitted(names, features, choices, units=UNITS):
    """`features` has a row for each option. One of their `names` is "option", which is always 1."""
    used, rows = np.unique(
        [row for one in choices for guess in one.options for row in guess], return_inverse=True
    )
    bounds = np.cumsum([0, *(len(guess) for one in choices for guess in one.options)])
    guesses = sparse.csr_array((np.ones(len(rows), np.float32), rows, bounds))
    log_ps, gained = (np.concatenate([x[at] - x[at][0] for x in choices], dtype=np.float32) for at in (1, 2))
    sizes = np.array([len(one.gains) for one in choices])
    starts, bias = np.cumsum(sizes) - sizes, names.index("option")
    mean, spread = features[used].mean(axis=0), features[used].std(axis=0) + 0.1
    mean[bias], spread[bias] = 0, 1
    features = (features[used] - mean) / spread

    def parts(flat):
        inputs, outputs, models = np.split(flat, [len(names) * (units + 1), len(flat) - log_ps.shape[1]])
        return inputs.reshape(len(names), -1), outputs, models

    def by_choice(operation, values):
        return np.repeat(operation.reduceat(values, starts), sizes)

    def loss(flat):
        inputs, outputs, models = parts(flat.astype(np.float32))
        sums, outputs = features @ inputs, np.insert(outputs, 0, 1)
        is_on = sums > 0
        is_on[:, 0] = True
        sums *= is_on
        scores = guesses @ (sums @ outputs) + log_ps @ models
        scores -= by_choice(np.maximum, scores)
        scores -= np.log(by_choice(np.add, np.exp(scores)))
        shares, rewards = np.exp(scores), gained - ENTROPY * scores
        by_guess = shares * (rewards - by_choice(np.add, shares * rewards))
        by_option = by_guess @ guesses
        by_input = features.T @ (is_on * by_option[:, None]) * outputs
        slope = np.concatenate([by_input.ravel(), (by_option @ sums)[1:], by_guess @ log_ps])
        return decay * flat @ flat - (shares * rewards).sum(dtype=float), 2 * decay * flat - slope

    decay = np.array([1, *[DECAY] * units] * len(names) + [DECAY] * units + [1] * log_ps.shape[1])
    start = np.where(decay == 1, 0.01, np.random.default_rng(0).normal(0, 0.1, len(decay)))
    # The search prunes by the n-gram models' weights being positive.
    limits = [(None, None)] * (len(start) - log_ps.shape[1]) + [(0.005, None)] * log_ps.shape[1]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits, options={"maxiter": 100})
    inputs, outputs, models = parts(found.x)
    inputs = inputs / spread[:, None]
    inputs[bias] -= mean @ inputs
    return Weights(names, inputs, outputs, models)


def lines():
    """A translator, a source's tokens and its reference, for each line that is tuned on."""
    for name in ("sicilian", "english", "calabrese"):
        languages, train, tuned_on, _ = CORPORA[name]()
        if name == "sicilian":
            tuned_on += train[::HELD_OUT]
            del train[::HELD_OUT]
        model = learn({languages: train})
        for way in (1, -1):
            for pair in tuned_on[: OTHER_LINES if name == "english" else None]:
                source, reference = pair[::way]
                yield model.translator(languages[::way]), tokenise(source), reference


def search_choices(translator, sentence, reference, shift, first_row):
    size = sentence.lattice.starts[-1]
    stretches = list(translator.stretches(sentence, [0, *range(shift, size, STRETCH), size], WIDTH))
    tokens = list(map(words_in, sentence.arcs.targets))
    guesses = [[[x for arc in arcs for x in tokens[arc]] for arcs in one.paths.arcs] for one in stretches]
    for (*_, paths), gained in zip(stretches, gains(guesses, reference), strict=True):
        yield Choice([[first_row + arc for arc in arcs] for arcs in paths.arcs], paths.log_ps, gained)


def fit_search():
    found = [
        (translator, translator.sentence(tokens), reference) for translator, tokens, reference in lines()
    ]
    rows = [sentence.arcs.features for _, sentence, _ in found]
    choices, weights = [], found[0][0].weights
    for shift in range(ROUNDS):
        for line, first_row in zip(found, np.cumsum([0, *map(len, rows)]).tolist(), strict=False):
            line[0].weights = weights
            choices += search_choices(*line, shift, first_row)
        weights = fitted(weights.features, np.concatenate(rows), choices)
    return weights


def fit_ranking(results):
    decoder, (languages, _, tuned_on, _) = Decoder(results / "models/small", 1), CORPORA["sicilian"]()
    pairs = tuned_on + [pair.texts for pair in read_pairs(results / "corpus/scn-ita/valid.tsv")]
    rows, choices = [], []
    for way in (1, -1):
        direction, (sources, references) = languages[::way], [*zip(*pairs, strict=True)][::way]
        spelled = decoder.spelled(list(map(tidy, sources)), direction[0])
        parts = [list(decoder.network.parts(source, direction)) for source in spelled]
        scorer = partial(decoder.network.log_ps, direction=direction)
        found = rankings(decoder.phrases.translator(direction), parts, 4 * WIDER, scorer)
        for stretches, reference in zip(found, references, strict=True):
            for one, gained in zip(stretches, gains([x.guesses for x in stretches], reference), strict=True):
                options = [[len(rows) + row] for row in range(len(gained))]
                choices.append(Choice(options, np.zeros((len(gained), 0)), gained))
                rows += list(one.features)
    return fitted([*FEATURES], np.array(rows), choices, units=0)


def save(name, weights):
    inputs, outputs, models = (one.round(3).tolist() for one in weights[1:])
    record = {
        "features": dict(zip(weights.features, inputs, strict=True)),
        "outputs": outputs,
        "models": models,
    }
    text = json.dumps(read_json(WEIGHTS) | {name: record}, indent=2)
    WEIGHTS.write_text(re.sub(r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), text) + "\n", "utf-8")


if __name__ == "__main__":
    save(*(("ranking", fit_ranking(Path(sys.argv[1]))) if sys.argv[1:] else ("search", fit_search())))
