"""Beam search from left to right through a lattice, under several language models.

It joins phrases into sentences, and letters into words.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from parlata.lexicon.spelling import Array
from parlata.models.phrases.ngrams import START, step

NOTHING = -1  # Pads rows of tokens, and paths.


class Lattice(NamedTuple):
    """Arcs between places in the input, sorted by their ends."""

    starts: Array
    ends: Array
    # Arcs by rows by tokens: a row for each language model, and a last one that tells outputs apart.
    tokens: Array


class Paths(NamedTuple):
    """The best first. No two have the same output."""

    arcs: list[list[int]]
    scores: Array
    log_ps: Array  # Paths by language models.


def best_paths(
    lattice: Lattice, scores: Array, models: tuple[Array, ...], weights: Array, width: int
) -> Paths:
    """A path scores the sum of its arcs' `scores` and of the models' log-probabilities, weighted."""
    arcs, totals, log_ps = _search(*lattice, scores, models, weights, width)
    return Paths([[arc for arc in path if arc != NOTHING] for path in arcs.tolist()], totals, log_ps)


@njit(cache=True, nogil=True)
def _search(
    starts: Array,
    ends: Array,
    tokens: Array,
    scores: Array,
    models: tuple[Array, ...],
    weights: Array,
    width: int,
) -> tuple[Array, Array, Array]:
    places, count = ends[-1] + 1, len(models)
    # Each place has `width` slots for hypotheses. `ranked` lists them from the best to the worst.
    totals, outputs = np.full((places, width), -np.inf), np.zeros((places, width), np.int64)
    states, log_ps = np.zeros((places, width, count), np.int64), np.zeros((places, width, count))
    came_by, came_from = np.zeros((places, width), np.int64), np.zeros((places, width), np.int64)
    ranked = np.arange(places * width).reshape(places, width) % width
    totals[0, 0] = 0
    for model in range(count):
        states[0, 0, model] = step(models[model], 0, START)[0]

    state, log_p = np.zeros(count, np.int64), np.zeros(count)
    for arc in range(len(ends)):
        start, end = starts[arc], ends[arc]
        for rank in range(width):
            slot, worst = ranked[start, rank], totals[end, ranked[end, -1]]
            total = totals[start, slot] + scores[arc]
            if total <= worst:  # Language models only lower it.
                break
            for model in range(count):
                nodes, at, gained = models[model], states[start, slot, model], 0.0
                for place in range(tokens.shape[2]):
                    if total <= worst or tokens[arc, model, place] == NOTHING:
                        break
                    at, own = step(nodes, at, tokens[arc, model, place])
                    gained += own
                    total += weights[model] * own
                state[model], log_p[model] = at, log_ps[start, slot, model] + gained
            if total <= worst:
                continue

            output = outputs[start, slot]
            for place in range(tokens.shape[2]):
                if tokens[arc, count, place] != NOTHING:
                    output = output * 1_000_000_007 + tokens[arc, count, place] + 1
            rival = 0  # The one with the same output, or else the worst.
            while rival < width - 1 and outputs[end, ranked[end, rival]] != output:
                rival += 1
            taken = ranked[end, rival]
            if total <= totals[end, taken]:
                continue
            while rival and totals[end, ranked[end, rival - 1]] < total:
                ranked[end, rival] = ranked[end, rival - 1]
                rival -= 1
            ranked[end, rival], totals[end, taken], outputs[end, taken] = taken, total, output
            came_by[end, taken], came_from[end, taken] = arc, slot
            for model in range(count):
                states[end, taken, model], log_ps[end, taken, model] = state[model], log_p[model]

    found = 0
    while found < width and totals[-1, ranked[-1, found]] > -np.inf:
        found += 1
    paths = np.full((found, places), NOTHING)
    best_totals, best_log_ps = np.zeros(found), np.zeros((found, count))
    for rank in range(found):
        place, slot = places - 1, ranked[-1, rank]
        best_totals[rank] = totals[place, slot]
        for model in range(count):
            best_log_ps[rank, model] = log_ps[place, slot, model]
        while place:
            paths[rank, place] = came_by[place, slot]
            place, slot = starts[came_by[place, slot]], came_from[place, slot]
    return paths, best_totals, best_log_ps
