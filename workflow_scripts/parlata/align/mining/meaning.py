"""Whether two sentences say the same: each word of one should have its counterpart in the other."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from parlata.align.grams import Matrix
from parlata.align.word_cosines import MAX_WORDS, word_spans
from parlata.align.words import WordMatches
from parlata.text.keys import folded
from parlata.text.unmatched import Span

# These scales were read off true translations in languages that LaBSE knows well, a little and not at all.
# Cosines of words in context: up to the first is chance, and from the second a sure counterpart.
_CHANCE, _SURE = 0.25, 0.65
_SHARED = 0.7  # What a counterpart is worth if another word has the first claim to it.
# The usual cosine of matched words where the encoder cannot read a language, and where it reads it well.
_POORLY_READ, _WELL_READ = 0.6, 0.85
_UNREAD_SHARE = 0.4  # So much of a sentence may go unread; more only where that is usual.
_COPIED = 0.7
_FEWEST_TO_TRUST = 5  # Links. With so many, the encoder gets half the trust that they show.
# The log odds of the same meaning, by divergence. `./run bench meaning fit` fits these two.
INTERCEPT, SLOPE = 3.4, -18.9
# The share of plausible matches that mean the same, which is all that can be said where no word is read.
USUAL = 0.7
_UNMATCHED, _NOTABLE = 0.4, 0.04  # A word's support, and a run's share of its sentence.


class Coverage(NamedTuple):
    """Each array has an entry for each word of its side."""

    support: tuple[Matrix, Matrix]  # From 0 to 1, how surely the word has a counterpart.
    weights: tuple[Matrix, Matrix]  # Its share of its sentence. Rare words count for more.
    sharpness: float  # The mean cosine of the words that are each other's nearest.
    is_copy: bool  # Whether most words are the same on both sides, as in a quotation or a list of names.

    @property
    def missing(self) -> list[float]:
        """For each side, the share that has no counterpart."""
        return [float((1 - support) @ weights) for support, weights in zip(*self[:2], strict=True)]


def cover(pair: tuple[str, str], cosines: Matrix, matches: WordMatches) -> Coverage:
    """Match the words one to one, by the encoder's `cosines` of them and by the lexicon."""
    words = [[folded(text[start:end]) for start, end in word_spans(text)] for text in pair]
    in_context = np.clip((cosines - _CHANCE) / (_SURE - _CHANCE), 0, 1)
    alike = 1 - (1 - in_context) * (1 - matches.lexicon.strengths(words[0][:MAX_WORDS], words[1][:MAX_WORDS]))
    assigned = linear_sum_assignment(alike**2, maximize=True)
    worth = _SHARED * alike**2
    worth[assigned] = alike[assigned]
    support = [np.zeros(len(side), np.float32) for side in words]
    support[0][:MAX_WORDS], support[1][:MAX_WORDS] = worth.max(axis=1), worth.max(axis=0)
    ours, theirs = (matches.rarity(words[side], side) for side in (0, 1))
    nearest = (cosines == cosines.max(axis=0)) & (cosines == cosines.max(axis=1, keepdims=True))
    weights = ours / ours.sum(), theirs / theirs.sum()
    is_copy = len({*words[0]} & {*words[1]}) > _COPIED * len({*words[0]})
    return Coverage((support[0], support[1]), weights, float(cosines[nearest].mean()), is_copy)


class Meaning(NamedTuple):
    """The check for one pair of languages.

    Where the encoder reads a language poorly, a true translation has unmatched words too, but as many on
    one side as on the other. `doubt`, from 0 to 1, is how far those are taken to translate each other.
    """

    doubt: float
    most_unread: float  # The largest share of a sentence that is put down to poor reading.

    @classmethod
    def fit(cls, links: Iterable[Coverage]) -> "Meaning":
        """From links that beat their rivals. Even in a loose one, the words that do match are sharp."""
        likely = [coverage for coverage in links if not coverage.is_copy]  # Any encoder can read a copy.
        if not likely:
            return cls(1, _UNREAD_SHARE)
        sharpness = np.median([coverage.sharpness for coverage in likely])
        trust = np.clip((sharpness - _POORLY_READ) / (_WELL_READ - _POORLY_READ), 0, 1)
        # With some well-read links imagined, or a few links would each be their own measure.
        usual = np.quantile([*(min(coverage.missing) for coverage in likely), *[0] * _FEWEST_TO_TRUST], 0.75)
        doubt = 1 - trust * len(likely) / (len(likely) + _FEWEST_TO_TRUST)
        return cls(float(doubt), max(_UNREAD_SHARE, float(usual)))

    def unread(self, coverage: Coverage) -> float:
        """The share of each side that is unmatched, but taken to be translated."""
        return self.doubt * min(*coverage.missing, self.most_unread)

    def divergence(self, coverage: Coverage) -> float:
        """The share that the wordier side adds, with what the two say differently."""
        return max(coverage.missing) - self.unread(coverage)

    def probability(self, coverage: Coverage) -> float:
        """That a link which beats its rivals means the same on both sides."""
        seen = float(expit(INTERCEPT + SLOPE * self.divergence(coverage)))
        unread = self.unread(coverage)
        return (1 - unread) * seen + unread * min(seen, USUAL)

    def unmatched(self, coverage: Coverage, side: int, text: str) -> Iterator[Span]:
        """The runs of words with no counterpart that are too long to be put down to poor reading."""
        spans, support, weights = word_spans(text), coverage.support[side], coverage.weights[side]
        least = _NOTABLE + self.unread(coverage) / 2
        for lacking, run in groupby(range(len(spans)), key=lambda word: support[word] < _UNMATCHED):
            words = list(run)
            if lacking and weights[words].sum() >= least:
                yield spans[words[0]][0], spans[words[-1]][1]
