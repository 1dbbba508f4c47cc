"""N-gram language models over numbered tokens, as automata that compiled code can walk."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numba import njit

from parlata.lexicon.spelling import Array

UNKNOWN, START, END, FIRST_TOKEN = range(4)
# A node is an n-gram. Its children lie from its `first_child` to the next node's, sorted by token.
# Node 0 is the empty n-gram, whose `log_p` is an unknown token's.
_NODE = np.dtype(
    [("token", "<i4"), ("first_child", "<i4"), ("suffix", "<i4"), ("log_p", "<f4"), ("backoff", "<f4")]
)


def kneser_ney(sentences: Sequence[Sequence[int]], order: int) -> Array:
    """Interpolated, with Chen and Goodman's three discounts."""
    tokens = np.fromiter(chain.from_iterable((START, *one, END) for one in sentences), np.int64)
    size = int(tokens.max()) + 1
    keys, suffixes, counts = [np.array([-size])], [np.array([0])], [np.array([0])]
    ending = np.zeros(len(tokens), np.int64)  # The node that ends at each place, or -1.
    for length in range(order):
        before = np.where(tokens == START, -1, np.roll(ending, 1)) if length else ending
        places = np.flatnonzero(before >= 0)
        found, first, number, count = np.unique(before[places] * size + tokens[places], True, True, True)
        suffixes.append(ending[places[first]])
        ending = np.full(len(tokens), -1)
        ending[places] = number + sum(map(len, keys))
        keys.append(found)
        counts.append(count)

    parent, token = np.divmod(np.concatenate(keys), size)
    suffix = np.concatenate(suffixes)
    contexts = np.bincount(suffix, minlength=len(suffix))
    count = np.where(contexts > 0, contexts, np.concatenate(counts))
    p, left_over = np.full(len(count), 1 / size), np.ones(len(count))
    ends = np.cumsum([len(level) for level in keys])
    for level in map(slice, ends, ends[1:]):
        discount = _discounts(count[level])
        total = np.bincount(parent[level], count[level])
        seen = np.flatnonzero(total)
        left_over[seen] = np.bincount(parent[level], discount)[seen] / total[seen]
        p[level] = (count[level] - discount) / total[parent[level]]
        p[level] += left_over[parent[level]] * p[suffix[level]]
    p[0] *= left_over[0]
    return _automaton(parent, token, suffix, np.log(p), np.log(left_over))


def prefix_tree(words: Sequence[str], masses: Array, backoff: float, letter_log_p: float) -> Array:
    """A model of a word's letters, which are numbered by code point.

    Each listed word has its share of `masses`. Any other pays `backoff`, then `letter_log_p` a letter.
    """
    letters = np.frombuffer("".join(word + chr(END) for word in words).encode("utf-32-le"), "<u4")
    place = np.cumsum([0, *(len(word) + 1 for word in words)])[:-1]
    size, node = 0x110000, np.ones(len(words), np.int64)
    keys, totals = [np.array([-size, START])], [np.full(2, masses.sum())]
    while len(place):
        found, number = np.unique(node * size + letters[place], return_inverse=True)
        totals.append(np.bincount(number, masses))
        going_on = letters[place] != END
        node, place, masses = number[going_on] + sum(map(len, keys)), place[going_on] + 1, masses[going_on]
        keys.append(found)
    parent, token = np.divmod(np.concatenate(keys), size)
    log_mass = np.log(np.concatenate(totals))
    log_p = log_mass - log_mass[parent]
    log_p[0] = letter_log_p
    return _automaton(parent, token, 0, log_p, backoff)


@njit(cache=True, inline="always")
def step(nodes: Array, state: int, token: int) -> tuple[int, float]:
    """The state after a token, and the token's log-probability. A text begins with START in state 0."""
    backoff = 0.0
    while True:
        low, end = nodes[state].first_child, nodes[state + 1].first_child
        high = end
        while low < high:
            middle = (low + high) >> 1
            if nodes[middle].token < token:
                low = middle + 1
            else:
                high = middle
        if low < end and nodes[low].token == token:
            return low, backoff + nodes[low].log_p
        if state == 0:
            return 0, backoff + nodes[0].log_p
        backoff += nodes[state].backoff
        state = nodes[state].suffix


def _discounts(counts: Array) -> Array:
    times = np.bincount(counts, minlength=5)[1:5] + 1
    ranks = np.arange(1, 4)
    discounts = ranks - (ranks + 1) * times[0] / (times[0] + 2 * times[1]) * times[1:] / times[:-1]
    return discounts.clip(0.3 * ranks, 0.95 * ranks)[counts.clip(1, 3) - 1]


def _automaton(
    parent: Array, token: Array, suffix: Array | int, log_p: Array, backoff: Array | float
) -> Array:
    nodes = np.zeros(len(parent) + 1, _NODE)
    nodes["first_child"] = np.searchsorted(parent, np.arange(len(nodes)))
    for field, values in (("token", token), ("suffix", suffix), ("log_p", log_p), ("backoff", backoff)):
        nodes[field][:-1] = values
    return nodes
