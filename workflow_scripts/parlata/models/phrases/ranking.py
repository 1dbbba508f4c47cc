"""Let a network choose among the phrases' best translations, a short stretch of the sentence at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from parlata.lexicon.spelling import Array
from parlata.models.phrases.tokens import detokenise, tokenise
from parlata.models.phrases.translator import Translator, Weights, written

# A small network's low probabilities mostly say that it never saw the word, so they are also counted clipped.
FEATURES = ("option", "phrases", "network", "clipped", "pieces")
_LOWEST_LOG_P = -1
# From sources and targets to the log-probabilities of each target's pieces.
Scorer = Callable[[list[str], list[str]], list[list[float]]]


class Ranking(NamedTuple):
    source: str
    guesses: list[list[str]]  # As tokens.
    features: Array  # A row of FEATURES for each.


def rankings(
    translator: Translator, sentences: Sequence[Sequence[str]], width: int, scorer: Scorer
) -> list[list[Ranking]]:
    """Each sentence is given in parts that are short enough for the network."""
    found = [list(_unscored(translator, parts, width)) for parts in sentences]
    flat = [one for own in found for one in own]
    sources = [one.source for one in flat for _ in one.guesses]
    log_ps = iter(scorer(sources, [detokenise(guess) for one in flat for guess in one.guesses]))
    for one in flat:
        for row, own in zip(one.features, log_ps, strict=False):
            row[2:] = sum(own), sum(max(log_p, _LOWEST_LOG_P) for log_p in own), len(own)
        one.features[:, 1:] -= one.features[0, 1:].copy()
    return found


def chosen(stretches: Sequence[Ranking], weights: Weights) -> str:
    return detokenise([x for one in stretches for x in one.guesses[np.argmax(weights.scores(one.features))]])


def _unscored(translator: Translator, parts: Sequence[str], width: int) -> Iterator[Ranking]:
    tokens = [tokenise(part) for part in parts]
    whole = [token for own in tokens for token in own]
    sentence = translator.sentence(whole)
    for start, end, paths in translator.stretches(sentence, accumulate(map(len, tokens), initial=0), width):
        guesses = [written(sentence, arcs, opens=not start) for arcs in paths.arcs]
        features = np.zeros((len(guesses), len(FEATURES)), np.float32)
        features[:, 0], features[:, 1] = 1, paths.scores
        yield Ranking(detokenise(whole[start:end]), guesses, features)
