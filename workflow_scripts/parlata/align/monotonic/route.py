"""Find roughly where the alignment runs, by lengths, numbers, times and a cheap vector for each sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from scipy import sparse
from xxhash import xxh32_intdigest

from parlata.align.encoder import Vectors
from parlata.align.monotonic.side import Array, Side, has_places
from parlata.align.monotonic.word_vectors import unit
from parlata.lexicon.lexicon import Lexicon
from parlata.lexicon.parts import romanised

_REACH = 5000  # How far from the diagonal, in sentences, a translation is looked for.
_ROWS = 512
_SKETCH = 1024
_SLACK = 10  # Letters added to each length, since short sentences vary more.
# All else is in log odds. The route only places the band, so these need not be exact.
_SAME_LENGTH, _LENGTH_GAP = 1.8, -4.4
_SAME_NUMBER, _SAME_TIME, _BOTH_OPEN, _NEAR_PLACE = 3.0, 3.0, 0.7, 0.6
_GAP = -3.5
_SHAPES = np.array([(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)])
_SHAPE_ODDS = np.array([0, -1.6, -1.6, -3, -3])
_STEPS = 8  # Likeness is stored in bytes, in so many steps to the unit.
_RUN = 4


class Route(NamedTuple):
    links: Array  # Rows of (i, j, a, b).
    ratio: float  # Their letters for each of ours.
    best_run: float  # The highest likeness of a few links in a row.


def find_route(ours: Side, theirs: Side, lexicon: Lexicon) -> Route:
    width = min(len(theirs), 2 * _REACH + _ROWS)
    middles = (np.arange(len(ours)) // _ROWS + 0.5) * _ROWS * len(theirs) / len(ours)
    lefts = (middles - width / 2).clip(0, len(theirs) - width).astype(np.int64)
    likeness = _likeness(ours, theirs, lexicon, lefts, width)
    # One text may have more sentences because it says more, or because it cuts them shorter.
    whole = theirs.letters[-1] / ours.letters[-1]
    by_sentence = whole * len(ours) / len(theirs)
    ratios = [by_sentence] if 0.9 < whole / by_sentence < 1.1 else [by_sentence, whole]
    routes = [
        _best_route(likeness, lefts, _log_lengths(ours, ratio**0.5), _log_lengths(theirs, ratio**-0.5))
        for ratio in ratios
    ]
    links = max(routes, key=lambda route: route[0])[1][::-1]
    i, j, a, b = links.T
    ratio = ((theirs.letters[j + b] - theirs.letters[j]).sum() + 5 * theirs.letters[-1] / len(theirs)) / (
        (ours.letters[i + a] - ours.letters[i]).sum() + 5 * ours.letters[-1] / len(ours)
    )
    gains = np.r_[0, np.cumsum(likeness[i, (j - lefts[i]).clip(0, width - 1)] / _STEPS)]
    return Route(links, float(ratio), float((gains[_RUN:] - gains[:-_RUN]).max(initial=0)))


def _log_lengths(side: Side, scale: float) -> Array:
    """`[count, end]` is for the `count` sentences before `end`."""
    ends = np.arange(len(side) + 1)
    spans = [side.letters - side.letters[(ends - count).clip(0)] for count in range(_SHAPES.max() + 1)]
    return np.log(np.array(spans) * scale + _SLACK)


def _likeness(ours: Side, theirs: Side, lexicon: Lexicon, lefts: Array, width: int) -> Array:
    """`[i, j - lefts[i]]` is the log odds that two sentences translate each other, apart from lengths."""
    sketches = _sketches(ours, theirs, lexicon)
    our_numbers, their_numbers = (
        np.array([xxh32_intdigest(x.encode()) if x else np.nan for x in side.opens_number])
        for side in (ours, theirs)
    )
    likeness = np.empty((len(ours), width), np.int8)
    for top in range(0, len(ours), _ROWS):
        rows, columns = slice(top, min(top + _ROWS, len(ours))), slice(lefts[top], lefts[top] + width)
        deviations = np.float32(-9)
        for our_sketches, their_sketches in sketches:
            alike = our_sketches[rows] @ their_sketches[columns].T
            deviations = np.maximum(deviations, alike / (alike.std() + np.float32(1e-6)))
        # Some translations look no more alike than any two sentences, and others stand far out.
        odds = np.log(0.6 + 0.4 * np.exp(2 * deviations.clip(max=6) - 3))
        odds[our_numbers[rows, None] == their_numbers[columns]] += _SAME_NUMBER * ours.firmness
        odds[np.ix_(ours.opens_paragraph[rows], theirs.opens_paragraph[columns])] += _BOTH_OPEN * (
            1 - ours.opens_paragraph.mean()
        )
        if has_places(ours, theirs):
            odds[abs(ours.places[rows, None] - theirs.places[columns]) <= 1] += _NEAR_PLACE
        (start, end), (their_start, their_end) = ours.times[rows].T, theirs.times[columns].T
        odds[(start[:, None] < their_end) & (end[:, None] > their_start)] += _SAME_TIME
        likeness[rows] = (odds * _STEPS).clip(max=127)
    return likeness


def _sketches(ours: Side, theirs: Side, lexicon: Lexicon) -> list[tuple[Vectors, Vectors]]:
    """Kinds of cheap vectors for both sides' sentences: by spelling, by the lexicon, and by the encoder."""
    (our_words, our_counts), (their_words, their_counts) = ours.rare_words(), theirs.rare_words()
    our_keys, their_keys = (
        ours.vocabulary.keys[our_words].tolist(),
        theirs.vocabulary.keys[their_words].tolist(),
    )
    found = [
        (
            (our_counts @ _letter_triples(our_keys)).toarray(),
            (their_counts @ _letter_triples(their_keys)).toarray(),
        )
    ]
    if len(lexicon.pairs):
        hashed = _hashed([[key] for key in their_keys])
        translated = our_counts @ (lexicon.learned(our_keys, their_keys) @ hashed)
        found.append((translated.toarray(), (their_counts @ hashed).toarray()))
    if ours.vocabulary.meanings.size:
        meanings = ours.vocabulary.meanings[our_words], theirs.vocabulary.meanings[their_words]
        found.append((our_counts @ meanings[0], their_counts @ meanings[1]))
    if ours.vectors is not None and theirs.vectors is not None:
        found.append((ours.vectors, theirs.vectors))
    return [(_centred(one), _centred(other)) for one, other in found]


def _centred(vectors: Vectors) -> Vectors:
    vectors = unit(vectors)
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + 2))


def _letter_triples(words: Sequence[str]) -> Any:
    """Names, numbers and cognates share them."""
    spelled = (f"<{romanised(word) or word}>" for word in words)
    return _hashed(
        [[x] * 4 if x[1].isdigit() else [x[at : at + 3] for at in range(len(x) - 2)] for x in spelled]
    )


def _hashed(features: Sequence[Sequence[str]]) -> Any:
    """A sparse row of `_SKETCH` columns for each list."""
    sizes = np.array([len(row) for row in features])
    hashes = np.array([xxh32_intdigest(feature.encode()) for row in features for feature in row])
    values = np.where(hashes & _SKETCH, 1, -1) * np.repeat(sizes**-0.5, sizes)
    cells = values.astype(np.float32), hashes % _SKETCH, np.r_[0, np.cumsum(sizes)]
    return sparse.csr_array(cells, (len(features), _SKETCH))


@njit(cache=True)
def _best_route(likeness: Array, lefts: Array, ours: Array, theirs: Array) -> tuple[float, Array]:
    """Viterbi's algorithm. A run of skips has one price, however long. The links come last first."""
    rows, width, columns = len(likeness), likeness.shape[1], theirs.shape[1] - 1
    # Of the best way to each point, and of the best that ends in a skip. Only the last rows are kept.
    best, skipping = np.full((4, columns + 1), _GAP), np.full(columns + 1, _GAP)
    best[0, 0] = 0
    # Bits 0-2: the best way's shape + 1, or 0 for a skip. Bit 3: the skip is of ours. Bit 4: it opens a run.
    ways = np.zeros((rows, width), np.uint8)
    for i in range(1, rows + 1):
        left, here, above = lefts[i - 1], best[i % 4], best[(i - 1) % 4]
        here[left] = skipping[left]
        for j in range(left + 1, left + width + 1):
            score, way = skipping[j - 1], 0
            if skipping[j] > score:
                score, way = skipping[j], 8
            if here[j - 1] + _GAP > score:
                score, way = here[j - 1] + _GAP, 16
            if above[j] + _GAP > score:
                score, way = above[j] + _GAP, 24
            skipping[j], last = score, 0
            for shape in range(len(_SHAPES)):
                a, b = _SHAPES[shape, 0], _SHAPES[shape, 1]
                if a <= i and lefts[i - a] + width > j - b >= left:
                    alike = max(likeness[i - 1, j - 1 - left], likeness[i - a, j - b - lefts[i - a]]) / _STEPS
                    length = _SAME_LENGTH + _LENGTH_GAP * abs(ours[a, i] - theirs[b, j])
                    linked = best[(i - a) % 4, j - b] + alike + length + _SHAPE_ODDS[shape]
                    if linked > score:
                        score, last = linked, shape + 1
            here[j], ways[i - 1, j - 1 - left] = score, way + last

    links, count = np.zeros((min(rows, columns), 4), np.int64), 0
    i, j, in_run = rows, columns, False
    while i > 0 and j > 0:
        if j <= lefts[i - 1]:
            i -= 1
        elif j > lefts[i - 1] + width:
            j -= 1
        else:
            way = ways[i - 1, j - 1 - lefts[i - 1]]
            if way & 7 and not in_run:
                a, b = _SHAPES[(way & 7) - 1, 0], _SHAPES[(way & 7) - 1, 1]
                i, j = i - a, j - b
                links[count, 0], links[count, 1], links[count, 2], links[count, 3] = i, j, a, b
                count += 1
            else:
                i, j, in_run = i - (way >> 3 & 1), j - 1 + (way >> 3 & 1), not way & 16
    return best[rows % 4, columns], links[:count]
