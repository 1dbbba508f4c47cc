"""Spell a word of one language as its cognate in the other, by an n-gram model of graphones.

A graphone is one letter of the source with the letters, perhaps none, that stand for it in the target.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numba import njit

from parlata.lexicon.spelling import Array
from parlata.models.phrases.ngrams import END, FIRST_TOKEN, UNKNOWN, kneser_ney
from parlata.models.phrases.search import NOTHING, Lattice, best_paths
from parlata.models.phrases.tokens import unaccented

_MOST_LETTERS = 3  # For one of the source's.
_MOST_GRAPHONES = 24  # For one letter.
_ORDER = 6
_ROUNDS = 4
_BEAM = 16


@dataclass
class Respeller:
    graphones: list[str]  # The source's letter and then the target's; the commonest first.
    ngrams: Array

    @classmethod
    def learn(cls, cognates: Sequence[tuple[str, str]]) -> Self:
        words = _graphones(dict.fromkeys((unaccented(word), other) for word, other in cognates))
        graphones = [one for one, _ in Counter(one for word in words for one in word).most_common()]
        numbers = {one: number for number, one in enumerate(graphones, FIRST_TOKEN)}
        return cls(graphones, kneser_ney([[numbers[one] for one in word] for word in words] or [[]], _ORDER))

    def spellings(self, word: str, listed: Array, weight: float) -> dict[str, float]:
        """The best first, each with its log-probability. `listed` is a prefix tree, which has that weight."""
        choices = [self._choices.get(letter) or _choice([(UNKNOWN, letter)]) for letter in unaccented(word)]
        letters = [one for own, _ in choices for one in own]
        starts = np.repeat(np.arange(len(choices) + 1), [*(len(own) for own, _ in choices), 1])
        lattice = Lattice(starts, starts + 1, np.concatenate([*(tokens for _, tokens in choices), _WORD_END]))
        paths = best_paths(
            lattice, np.zeros(len(starts)), (self.ngrams, listed), np.array([1.0, weight]), _BEAM
        )
        spelled = ("".join([letters[arc] for arc in arcs[:-1]]) for arcs in paths.arcs)
        return {one: log_p for one, log_p in zip(spelled, paths.log_ps[:, 0].tolist(), strict=True) if one}

    @cached_property
    def _choices(self) -> dict[str, tuple[list[str], Array]]:
        by_letter = defaultdict(list)
        for number, graphone in enumerate(self.graphones, FIRST_TOKEN):
            by_letter[graphone[0]].append((number, graphone[1:]))
        return {letter: _choice(own[:_MOST_GRAPHONES]) for letter, own in by_letter.items()}


def _choice(graphones: list[tuple[int, str]]) -> tuple[list[str], Array]:
    """What a letter may become, and the tokens of those arcs."""
    tokens = np.full((len(graphones), 3, _MOST_LETTERS), NOTHING, np.int32)
    for rows, (number, letters) in zip(tokens, graphones, strict=True):
        rows[0, 0], rows[1:, : len(letters)] = number, list(map(ord, letters))
    return [letters for _, letters in graphones], tokens


_WORD_END = _choice([(END, chr(END))])[1]


def _graphones(cognates: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Cut each pair of words in the way that best agrees with how the others are cut."""
    pairs = [(word, other) for word, other in cognates if len(other) <= _MOST_LETTERS * len(word)]
    if not pairs:
        return []
    letters: dict[str, int] = {}
    pieces: dict[str, int] = {}
    sources = np.array([letters.setdefault(one, len(letters)) for word, _ in pairs for one in word])
    targets = np.array(
        [
            [
                pieces.setdefault(other[max(0, end - size) : end], len(pieces))
                for size in range(_MOST_LETTERS + 1)
            ]
            for _, other in pairs
            for end in range(len(other) + 1)
        ]
    )
    lengths = np.array([(len(word), len(other)) for word, other in pairs])
    texts = list(pieces)
    prior = np.array([[0.1 ** abs(len(text) - 1) * 20 ** (one in text) for text in texts] for one in letters])
    counts = prior
    for _ in range(_ROUNDS):
        chosen = _best_cuts(sources, targets, lengths, np.log(counts / counts.sum(axis=1, keepdims=True)))
        counts = prior / 100
        np.add.at(counts, (sources, chosen), 1)
    written = iter(chosen.tolist())
    return [[one + texts[next(written)] for one in word] for word, _ in pairs]


@njit(cache=True)
def _best_cuts(sources: Array, targets: Array, lengths: Array, log_ps: Array) -> Array:
    """The piece for each letter in `sources`. `targets` has the pieces that end at each place, by size."""
    chosen = np.zeros(len(sources), np.int64)
    top = left = 0
    for height, width in lengths:
        best, sizes = np.full((height + 1, width + 1), -np.inf), np.zeros((height + 1, width + 1), np.int64)
        best[0, 0] = 0
        for row in range(1, height + 1):
            for end in range(width + 1):
                for size in range(min(end, _MOST_LETTERS) + 1):
                    score = (
                        best[row - 1, end - size] + log_ps[sources[top + row - 1], targets[left + end, size]]
                    )
                    if score > best[row, end]:
                        best[row, end], sizes[row, end] = score, size
        end = width
        for row in range(height, 0, -1):
            chosen[top + row - 1] = targets[left + end, sizes[row, end]]
            end -= sizes[row, end]
        top, left = top + height, left + width + 1
    return chosen
