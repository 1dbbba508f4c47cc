"""Training examples, and evenly filled batches of them."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.config.recipes import Stage
from parlata.models.vocabulary import Vocabulary
from parlata.tables import read_pairs, table_languages

_SHORT_COPY, _LONG_COPY = 8, 60


class Example(NamedTuple):
    source: list[int]
    target: list[int]

    @property
    def longest(self) -> int:
        return max(map(len, self))


Batch = list[Example]


def read_examples(tables: Iterable[Path], vocabulary: Vocabulary) -> list[Example]:
    """Both directions of every pair."""
    examples = []
    for table in tables:
        sides = zip(*(pair.texts for pair in read_pairs(table)), strict=True)
        first, second = map(vocabulary.encode, sides, table_languages(table))
        examples += [*map(Example, first, second), *map(Example, second, first)]
    return examples


def pack(examples: Iterable[Example], tokens: int) -> list[Batch]:
    """Batches of similar lengths, each with at most `tokens` tokens once padded, or one example."""
    packed: list[Batch] = []
    for example in sorted(examples, key=lambda example: example.longest):
        if not packed or 2 * example.longest * (len(packed[-1]) + 1) > tokens:
            packed.append([])
        packed[-1].append(example)
    return packed


def count_steps(examples: Sequence[Example], stage: Stage) -> int:
    passes = stage.epochs * len(_epoch(examples, stage, random.Random(0)))
    steps = math.ceil(passes / (1 - stage.copy_lesson))
    return min(steps, stage.max_steps or steps)


def batches(examples: Sequence[Example], stage: Stage, steps: int, seed: int) -> Iterator[Batch]:
    """A stage's batches, without end. The same seed gives the same ones, so that a run can resume."""
    chance = random.Random(seed)
    lesson = int(steps * stage.copy_lesson)
    for step in range(lesson):
        # A model finds out how to attend on short strings, and only then carries it over to long ones.
        pieces = chance.randint(2, _SHORT_COPY + int((_LONG_COPY - _SHORT_COPY) * (step / lesson) ** 3))
        yield [_copy(examples, pieces, chance) for _ in range(max(1, stage.batch_tokens // (2 * pieces + 4)))]
    while True:
        yield from _epoch(examples, stage, chance)


def _epoch(examples: Sequence[Example], stage: Stage, chance: random.Random) -> list[Batch]:
    copies = range(round(stage.copy_task * len(examples)))
    mixed = [*examples, *(_copy(examples, chance.randint(2, _LONG_COPY), chance) for _ in copies)]
    chance.shuffle(mixed)
    packed = pack(mixed, stage.batch_tokens)
    chance.shuffle(packed)
    return packed


def _copy(examples: Sequence[Example], length: int, chance: random.Random) -> Example:
    """Scrambled training text, from a language to itself: it can be predicted only by copying."""
    start, *pieces, end = chance.choice(examples).source
    scrambled = [start, *chance.sample(pieces, min(length, len(pieces))), end]
    return Example(scrambled, scrambled)
