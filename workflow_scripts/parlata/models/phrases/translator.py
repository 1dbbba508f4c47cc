"""Translate sentences of one direction by the best path through their phrases' options."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from parlata.lexicon.spelling import Array
from parlata.models.phrases.language import ORDERS
from parlata.models.phrases.ngrams import END
from parlata.models.phrases.options import LONGEST_PATTERN, Proposer
from parlata.models.phrases.search import NOTHING, Lattice, Paths, best_paths
from parlata.models.phrases.table import LONGEST_PHRASE
from parlata.models.phrases.tokens import capitalised, first_word, words_in
from parlata.models.phrases.words import Options

_PHRASES_REMEMBERED = 20_000
_CONTEXT = 4  # Phrases of the best path that the language models see on either side of a stretch.


class Weights(NamedTuple):
    """An option's score is linear in its features, plus the output of one layer of rectified units."""

    features: list[str]
    inputs: Array  # Features by units. The first unit is the linear one.
    outputs: Array  # Of the others.
    models: Array  # Of the n-gram models.

    @classmethod
    def of_record(cls, record: Mapping[str, Any]) -> "Weights":
        inputs = record["features"]
        return cls([*inputs], *map(np.array, ([*inputs.values()], record["outputs"], record["models"])))

    def scores(self, features: Array) -> Array:
        units = features @ self.inputs
        return units[:, 0] + units[:, 1:].clip(0) @ self.outputs


class Arcs(NamedTuple):
    targets: list[str]
    features: Array
    tokens: Array


class Sentence(NamedTuple):
    """All the ways to translate it. They do not depend on the weights."""

    arcs: Arcs
    lattice: Lattice
    is_capitalised: bool


class Stretch(NamedTuple):
    """The best ways to translate some tokens, with the rest of the sentence held at its best."""

    start: int
    end: int
    paths: Paths


class Translator:
    def __init__(self, proposer: Proposer, weights: Weights) -> None:
        self._proposer, self.weights = proposer, weights
        self._columns = {name: column for column, name in enumerate(weights.features)}
        self._arcs_of = lru_cache(_PHRASES_REMEMBERED)(lambda phrase: self._arcs(proposer.options(phrase)))
        self._numbers = lru_cache(_PHRASES_REMEMBERED)(
            lambda token: (*proposer.target.numbers(token), crc32(token.encode()) >> 1)
        )
        self._end = self._arcs({"": {}})
        self._end.tokens[0, :, 0] = END

    def sentence(self, given: list[str]) -> Sentence:
        tokens = [*map(self._proposer.words.usual_form, self._proposer.source.truecased(given))]
        spans, arcs = [], []
        for end in range(1, len(tokens) + 1):
            for start in reversed(range(max(0, end - LONGEST_PHRASE), end)):
                phrase = " ".join(tokens[start:end])
                if end - start <= LONGEST_PATTERN or phrase in self._proposer.table.rows:
                    spans.append((start, end))
                    arcs.append(self._arcs_of(phrase))
        spans.append((len(tokens), len(tokens) + 1))
        targets, *arrays = zip(*arcs, self._end, strict=True)
        joined = Arcs([one for own in targets for one in own], *map(np.concatenate, arrays))
        starts, ends = (np.repeat(side, list(map(len, targets))) for side in zip(*spans, strict=True))
        place = first_word(given)
        # A capital says less at the start of a sentence, and more beside another.
        capitals = np.array([False, *(token[0].isupper() for token in tokens), False, False])
        joined.features[:, self._columns["opens"]] = starts == place
        joined.features[:, self._columns["beside_capital"]] = capitals[starts] | capitals[ends + 1]
        is_capitalised = place is not None and not given[place][0].islower()
        return Sentence(joined, Lattice(starts, ends, joined.tokens), is_capitalised)

    def best(self, sentence: Sentence, width: int) -> list[int]:
        return self._paths(sentence.lattice, self.weights.scores(sentence.arcs.features), width).arcs[0]

    def stretches(self, sentence: Sentence, cuts: Iterable[int], width: int) -> Iterator[Stretch]:
        """`cuts` go from 0 to the number of tokens. Each moves on to the end of the phrase that it is in."""
        starts, ends, tokens = sentence.lattice
        scores = self.weights.scores(sentence.arcs.features)
        best = self._paths(sentence.lattice, scores, width).arcs[0]
        places = [0, *ends[best].tolist()]
        for first, last in pairwise(dict.fromkeys(np.searchsorted(places, list(cuts)).tolist())):
            start, end = places[first], places[last]
            ending = np.arange(*np.searchsorted(ends, [start, end], "right"))
            before, after = best[max(0, first - _CONTEXT) : first], best[last : last + _CONTEXT]
            arcs = np.array([*before, *ending[starts[ending] >= start].tolist(), *after])
            offset = starts[arcs].min()
            window = Lattice(starts[arcs] - offset, ends[arcs] - offset, tokens[arcs])
            paths = self._paths(window, scores[arcs], width)
            own = [arcs[path[len(before) : len(path) - len(after)]].tolist() for path in paths.arcs]
            yield Stretch(start, end, paths._replace(arcs=own))

    def _paths(self, lattice: Lattice, scores: Array, width: int) -> Paths:
        return best_paths(lattice, scores, self._proposer.target.ngrams, self.weights.models, width)

    def _arcs(self, options: Options) -> Arcs:
        features = np.zeros((len(options), len(self._columns)), np.float32)
        tokens = np.full((len(options), len(ORDERS) + 1, LONGEST_PHRASE), NOTHING, np.int32)
        for row, (target, own) in enumerate(options.items()):
            for name, value in own.items():
                if name in self._columns:  # A stored model has no weight for a later release's feature.
                    features[row, self._columns[name]] = value
            for place, token in enumerate(words_in(target)):
                tokens[row, :, place] = self._numbers(token)
        return Arcs(list(options), features, tokens)


def written(sentence: Sentence, arcs: Sequence[int], opens: bool = True) -> list[str]:
    """The tokens of these arcs, with a capital if they open a sentence that has one."""
    tokens = [token for arc in arcs for token in words_in(sentence.arcs.targets[arc])]
    if opens and sentence.is_capitalised and (place := first_word(tokens)) is not None:
        tokens[place] = capitalised(tokens[place])
    return tokens
