"""The loops between matrix products, written so that they compile to vector instructions."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

ZERO_POINT = 128
IMPOSSIBLE = np.float32(-1e30)  # Finite, as fast maths assumes.
_LOGITS_CHECKED_TOGETHER = 512
_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_compiled
def quantise(values: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """[rows, width] to bytes around ZERO_POINT, and each row's scale, [rows, 1]."""
    quantised, scales = np.empty(values.shape, np.uint8), np.empty((len(values), 1), np.float32)
    bits = values.view(np.int32)
    for row in range(len(values)):
        largest = np.int32(0)
        for at in range(values.shape[1]):  # Without their signs, floats are ordered as their bits are.
            largest = max(largest, np.int32(bits[row, at] & 0x7FFFFFFF))
        scales[row, 0] = np.int32(largest).view(np.float32) / 127 + 1e-20
        inverse = np.float32(1) / scales[row, 0]
        for at in range(values.shape[1]):
            quantised[row, at] = np.int32(values[row, at] * inverse + np.float32(ZERO_POINT + 0.5))
    return quantised, scales


@_compiled
def attend(
    queries: Floats, memory: Floats, slots: Indices, lengths: Indices, positions: Indices, bias: Floats
) -> Floats:
    """Each query reads the first `lengths` of its `slots`, which are rows of `memory`.

    queries: [queries, heads, head width]; memory: [rows, keys and values, heads, head width]; slots:
    [queries, longest]; lengths and positions: [queries]; bias: [2 * reach + 1, heads], by relative position.
    """
    count, heads, width = queries.shape
    read, reach = np.zeros_like(queries), len(bias) // 2
    flat, tops, totals = np.empty(slots.shape[1] * heads, np.float32), bias[0].copy(), bias[0].copy()
    scores = flat.reshape(-1, heads)
    for query in range(count):
        length, tops[:], totals[:] = lengths[query], IMPOSSIBLE, 0
        for key in range(length):
            slot, distance = slots[query, key], min(max(key - positions[query], -reach), reach)
            for head in range(heads):
                score = bias[reach + distance, head]
                for at in range(width):
                    score += queries[query, head, at] * memory[slot, 0, head, at]
                scores[key, head], tops[head] = score, max(score, tops[head])
        for key in range(length):
            for head in range(heads):
                scores[key, head] -= tops[head]
        for at in range(length * heads):  # One loop, as the keys alone are too few to vectorise.
            flat[at] = _exp(flat[at])
        for key in range(length):
            slot = slots[query, key]
            for head in range(heads):
                weight = scores[key, head]
                totals[head] += weight
                for at in range(width):
                    read[query, head, at] += weight * memory[slot, 1, head, at]
        for head in range(heads):
            for at in range(width):
                read[query, head, at] /= totals[head]
    return read


@_compiled
def keep_best(
    logits: Floats, tokens: Indices, rows: Indices, scales: Floats, best: Floats, ids: Indices, totals: Floats
) -> None:
    """Take in the logits of some `tokens` for some `rows` of the vocabulary, yet to be scaled.

    The others are for all tokens. scales: [tokens, 1]; best and ids: [tokens, kept], in falling order;
    totals: [tokens], the softmax's denominator so far, relative to the best logit.
    """
    for number, token in enumerate(tokens):
        scale = scales[token, 0]
        for start in range(0, logits.shape[1], _LOGITS_CHECKED_TOGETHER):
            part = logits[number, start : start + _LOGITS_CHECKED_TOGETHER]
            top, worst, better = best[token, 0], best[token, -1], np.int32(0)
            for at in range(len(part)):
                better = np.int32(better + (part[at] * scale > worst))
            if better:
                for at in range(len(part)):
                    if part[at] * scale > best[token, -1]:
                        _insert(best[token], ids[token], part[at] * scale, rows[start + at])
                totals[token] *= _exp(top - best[token, 0])
            top, total = best[token, 0], np.float32(0)
            for at in range(len(part)):
                total += _exp(part[at] * scale - top)
            totals[token] += total


@_compiled
def _insert(best: Floats, ids: Indices, logit: np.float32, row: int) -> None:
    at = len(best) - 1
    while at and best[at - 1] < logit:
        best[at], ids[at] = best[at - 1], ids[at - 1]
        at -= 1
    best[at], ids[at] = logit, row


@njit(cache=True, fastmath=True, inline="always")
def _exp(power: np.float32) -> np.float32:
    """For powers up to 0, within 0.001%. numba has no vector form of its own."""
    twos = max(power, np.float32(-60)) * np.float32(1 / np.log(2))
    whole = np.rint(twos)
    rest = (twos - whole) * np.float32(np.log(2))
    series = np.float32(1 / 24) + rest * np.float32(1 / 120)
    series = np.float32(1 / 2) + rest * (np.float32(1 / 6) + rest * series)
    series = np.float32(1) + rest * (np.float32(1) + rest * series)
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)
