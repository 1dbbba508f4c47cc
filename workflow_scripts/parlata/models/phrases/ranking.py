"""Let a network choose among the phrases' best translations, a short stretch of the sentence at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from parlata.lexicon.spelling import Array
from parlata.models.phrases.search import Lattice
from parlata.models.phrases.tokens import detokenise, tokenise
from parlata.models.phrases.translator import Translator, written

FEATURES = ("phrases", "letters", "network", "pieces")
_CONTEXT = 4  # Phrases of the best path that the language models see on either side of a stretch.
# From sources and targets to the log-probabilities of each target's pieces.
Scorer = Callable[[list[str], list[str]], list[list[float]]]


class Stretch(NamedTuple):
    source: str
    guesses: list[list[str]]  # As tokens.
    features: Array  # A row of FEATURES for each.


def scored_stretches(
    translator: Translator, sentences: Sequence[Sequence[str]], width: int, scorer: Scorer
) -> list[list[Stretch]]:
    """Each sentence is given in parts that are short enough for the network."""
    found = [list(_stretches(translator, parts, width)) for parts in sentences]
    flat = [stretch for own in found for stretch in own]
    sources = [stretch.source for stretch in flat for _ in stretch.guesses]
    log_ps = iter(scorer(sources, [detokenise(guess) for stretch in flat for guess in stretch.guesses]))
    for stretch in flat:
        for row, own in zip(stretch.features, log_ps, strict=False):
            row[2:] = sum(own), len(own)
    return found


def chosen(stretches: Sequence[Stretch], weights: Mapping[str, float]) -> str:
    vector = np.array([weights[name] for name in FEATURES])
    return detokenise([token for one in stretches for token in one.guesses[np.argmax(one.features @ vector)]])


def _stretches(translator: Translator, parts: Sequence[str], width: int) -> Iterator[Stretch]:
    """A stretch is a part, to the end of the phrase that its last word is in. It is not yet scored."""
    tokens = [tokenise(part) for part in parts]
    whole = [token for own in tokens for token in own]
    sentence = translator.sentence(whole)
    starts, ends, _ = lattice = sentence.lattice
    scores = translator.arc_scores(sentence)
    best = translator.paths(lattice, scores, width).arcs[0]
    places = [0, *ends[best].tolist()]
    cuts = np.searchsorted(places, list(accumulate(map(len, tokens), initial=0)))
    for first, last in pairwise(dict.fromkeys(cuts.tolist())):
        start, end = places[first], places[last]
        ending = np.arange(*np.searchsorted(ends, [start, end], "right"))
        inside = ending[starts[ending] >= start].tolist()
        arcs = np.array([*best[max(0, first - _CONTEXT) : first], *inside, *best[last : last + _CONTEXT]])
        offset = starts[arcs].min()
        window = Lattice(starts[arcs] - offset, ends[arcs] - offset, lattice.tokens[arcs])
        paths = translator.paths(window, scores[arcs], width)
        own = ([arc for arc in arcs[path].tolist() if start < ends[arc] <= end] for path in paths.arcs)
        guesses = [written(sentence, path, opens=not first) for path in own]
        features = [
            (score, len(detokenise(x)) / 5, 0, 0) for score, x in zip(paths.scores, guesses, strict=True)
        ]
        yield Stretch(detokenise(whole[start:end]), guesses, np.array(features))
