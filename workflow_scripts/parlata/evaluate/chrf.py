"""The counts of sacreBLEU's chrF++, for all lines at once. Those of chrF are their first columns."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sacrebleu import CHRF

Integers = NDArray[np.int64]
_WORD_ORDER = 2


def character_counts(hypotheses: Sequence[str], references: Sequence[str]) -> Integers:
    texts = ["".join(text.split()) for text in (*hypotheses, *references)]
    letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    return _counts(letters.astype(np.int64), np.array(list(map(len, texts))), CHRF.CHAR_ORDER)


def word_counts(hypotheses: Sequence[str], references: Sequence[str]) -> Integers:
    texts = list(map(CHRF()._remove_punctuation, (*hypotheses, *references)))
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(texts)]
    return _counts(np.array(words, np.int64), np.array(list(map(len, texts))), _WORD_ORDER)


def _counts(symbols: Integers, lengths: Integers, orders: int) -> Integers:
    """For each line and order: the n-grams of the hypothesis, of the reference, and of both.

    `symbols` holds the hypotheses and then the references, end to end.
    """
    size, alphabet = len(lengths) // 2, symbols.max(initial=0) + 1
    text = np.repeat(np.arange(2 * size), lengths)
    ends, starts = np.cumsum(lengths)[text], np.arange(len(symbols))
    # An n-gram is numbered by its line and its symbols, so that it is the same on both sides.
    grams, line_of = text % size, np.arange(size)
    columns = []
    for extra in range(orders):
        fits = starts + extra < ends[starts]
        starts = starts[fits]
        keys, grams = np.unique(grams[fits] * alphabet + symbols[starts + extra], return_inverse=True)
        line_of = line_of[keys // alphabet]
        in_hypothesis = np.bincount(grams[text[starts] < size], minlength=len(keys))
        shared = np.minimum(in_hypothesis, np.bincount(grams) - in_hypothesis)
        offered, wanted = np.maximum(lengths - extra, 0).reshape(2, size)
        columns += [offered * (wanted > 0), wanted, np.bincount(line_of, shared, size)]
        # Only a shared n-gram can begin a longer shared one.
        goes_on = shared[grams] > 0
        starts, grams = starts[goes_on], grams[goes_on]
    return np.column_stack(columns).astype(np.int64)
