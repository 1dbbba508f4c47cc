"""Translate sentences of one direction by the best path through their phrases' options."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from parlata.lexicon.spelling import Array
from parlata.models.phrases.language import ORDERS
from parlata.models.phrases.ngrams import END
from parlata.models.phrases.options import Options, Proposer
from parlata.models.phrases.search import NOTHING, Lattice, Paths, best_paths
from parlata.models.phrases.table import LONGEST_PHRASE
from parlata.models.phrases.tokens import capitalised, detokenise, first_word, words_in

_PHRASES_REMEMBERED = 20_000


class Arcs(NamedTuple):
    targets: list[str]
    features: Array
    tokens: Array


class Sentence(NamedTuple):
    """All the ways to translate it. They do not depend on the weights."""

    arcs: Arcs
    lattice: Lattice
    is_capitalised: bool


class Guesses(NamedTuple):
    """The best first."""

    texts: list[str]
    features: Array


class Translator:
    def __init__(self, proposer: Proposer, weights: Mapping[str, float]) -> None:
        self._proposer = proposer
        self.features = [*(name for name in weights if name not in ORDERS), *ORDERS]
        self.weights = np.array([weights[name] for name in self.features])
        self._columns = {name: column for column, name in enumerate(self.features)}
        self._arcs_of = lru_cache(_PHRASES_REMEMBERED)(lambda phrase: self._arcs(proposer.options(phrase)))
        self._end = self._arcs({"": {}})
        self._end.tokens[0, :, 0] = END

    def sentence(self, given: list[str]) -> Sentence:
        tokens = [*map(self._proposer.usual_form, self._proposer.source.truecased(given))]
        spans, arcs = [], []
        for end in range(1, len(tokens) + 1):
            for start in reversed(range(max(0, end - LONGEST_PHRASE), end)):
                phrase = " ".join(tokens[start:end])
                if start == end - 1 or phrase in self._proposer.table.rows:
                    spans.append((start, end))
                    arcs.append(self._arcs_of(phrase))
        spans.append((len(tokens), len(tokens) + 1))
        targets, *arrays = zip(*arcs, self._end, strict=True)
        joined = Arcs([one for own in targets for one in own], *map(np.concatenate, arrays))
        starts, ends = (np.repeat(side, list(map(len, targets))) for side in zip(*spans, strict=True))
        place = first_word(given)
        is_capitalised = place is not None and not given[place][0].islower()
        return Sentence(joined, Lattice(starts, ends, joined.tokens), is_capitalised)

    def guesses(self, sentence: Sentence, width: int) -> Guesses:
        paths = self.paths(sentence.lattice, self.arc_scores(sentence), width)
        features = [sentence.arcs.features[arcs].sum(axis=0) for arcs in paths.arcs]
        texts = [detokenise(written(sentence, arcs)) for arcs in paths.arcs]
        return Guesses(texts, np.hstack([features, paths.log_ps]))

    def arc_scores(self, sentence: Sentence) -> Array:
        return sentence.arcs.features @ self.weights[: -len(ORDERS)]

    def paths(self, lattice: Lattice, scores: Array, width: int) -> Paths:
        return best_paths(lattice, scores, self._proposer.target.ngrams, self.weights[-len(ORDERS) :], width)

    def _arcs(self, options: Options) -> Arcs:
        features = np.zeros((len(options), len(self.features) - len(ORDERS)), np.float32)
        tokens = np.full((len(options), len(ORDERS) + 1, LONGEST_PHRASE), NOTHING, np.int32)
        for row, (target, own) in enumerate(options.items()):
            for name, value in own.items():
                if name in self._columns:  # A stored model has no weight for a later release's feature.
                    features[row, self._columns[name]] = value
            for place, token in enumerate(words_in(target)):
                tokens[row, :, place] = *self._proposer.target.numbers(token), crc32(token.encode()) >> 1
        return Arcs(list(options), features, tokens)


def written(sentence: Sentence, arcs: Sequence[int], opens: bool = True) -> list[str]:
    """The tokens of these arcs, with a capital if they open a sentence that has one."""
    tokens = [token for arc in arcs for token in words_in(sentence.arcs.targets[arc])]
    if opens and sentence.is_capitalised and (place := first_word(tokens)) is not None:
        tokens[place] = capitalised(tokens[place])
    return tokens
