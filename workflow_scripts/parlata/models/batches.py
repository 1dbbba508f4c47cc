"""Training examples, and evenly filled batches of them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from parlata.config.recipes import Stage
from parlata.models.vocabulary import Vocabulary
from parlata.tables import read_pairs, table_languages

_COPY_PIECES = (3, 40)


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
    batches: list[Batch] = []
    for example in sorted(examples, key=lambda example: example.longest):
        if not batches or 2 * example.longest * (len(batches[-1]) + 1) > tokens:
            batches.append([])
        batches[-1].append(example)
    return batches


def epochs(examples: Sequence[Example], stage: Stage, seed: int) -> Iterator[list[Batch]]:
    """Each epoch's batches, without end. The same seed gives the same batches, so a run can resume."""
    for epoch in count():
        chance = random.Random(f"{seed} {epoch}")
        mixed = [*examples, *_copies(examples, round(stage.copy_task * len(examples)), chance)]
        mixed = [example for example in mixed if example.longest <= stage.max_tokens]
        chance.shuffle(mixed)
        batches = pack(mixed, stage.batch_tokens)
        chance.shuffle(batches)
        yield batches


def _copies(examples: Sequence[Example], number: int, chance: random.Random) -> Iterator[Example]:
    """Scrambled training text, from a language to itself: it can be predicted only by copying."""
    for start, *pieces, end in (example.source for example in chance.choices(examples, k=number)):
        scrambled = [start, *chance.sample(pieces, min(len(pieces), chance.randint(*_COPY_PIECES))), end]
        yield Example(scrambled, scrambled)
