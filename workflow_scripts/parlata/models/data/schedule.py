"""A stage's examples, epoch by epoch and batch by batch."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from parlata.config.recipes import Stage
from parlata.config.stage_data import Denoising
from parlata.io.tables import Languages
from parlata.models.data.patchwork import Patchwork, with_links
from parlata.models.vocabulary import Example, TextPair, Vocabulary

Batch = list[Example]
MASK = "___"
_ENCODED_AT_ONCE = 32
_BATCHES_SORTED_TOGETHER = 16
_LONGEST_SEQUENCE = 1020
_SHORT_COPY, _LONG_COPY = 8, 60


@dataclass
class Dataset:
    """Texts in one direction, each of which an epoch holds `weight` times."""

    texts: list[TextPair]
    weight: float = 1
    noise: Denoising | None = None

    def epoch(self, rng: random.Random) -> list[TextPair]:
        whole, part = divmod(self.weight, 1)
        texts = self.texts * int(whole) + rng.sample(self.texts, round(part * len(self.texts)))
        if self.noise:
            return [text._replace(source=add_noise(text.source, self.noise, rng)) for text in texts]
        return texts


def add_noise(sentence: str, noise: Denoising, rng: random.Random) -> str:
    words = sentence.split()
    draws = ((word, rng.random()) for word in words)
    left = [MASK if draw < noise.masked else word for word, draw in draws if draw < 1 - noise.deleted]
    return " ".join(left or words[:1])


def batched(examples: Iterable[Example], tokens: float, pairs: int | None = None) -> Iterator[Batch]:
    """Batches of `pairs` examples or, without that, of as many as fit in `tokens`, and at least one."""
    batch: Batch = []
    size = 0
    for example in examples:
        if batch and (len(batch) == pairs if pairs else size + example.size > tokens):
            yield batch
            batch, size = [], 0
        batch.append(example)
        size += example.size
    if batch:
        yield batch


def bucketed(examples: Iterable[Example], tokens: int, rng: random.Random) -> Iterator[Batch]:
    """Batches of similar lengths: attention costs every token as much as the batch's longest example."""
    left: Batch = []
    for pool in batched(examples, tokens * _BATCHES_SORTED_TOGETHER):
        *whole, left = batched(sorted(left + pool, key=lambda example: -example.longest), tokens)
        rng.shuffle(whole)
        yield from whole
    if left:
        yield left


class Schedule:
    """The same seed gives the same batches, so that a run can resume."""

    def __init__(self, datasets: Sequence[Dataset], vocabulary: Vocabulary, stage: Stage, seed: int) -> None:
        self._datasets, self._vocabulary, self._stage, self.seed = datasets, vocabulary, stage, seed
        self._patchworks: dict[Languages, Patchwork] = {}
        if stage.guided_attention or stage.patchwork:
            self._align()
        # Counting stops where the cap is sure to come first, so that an epoch is not read for nothing.
        enough = stage.max_steps and math.ceil(stage.max_steps / stage.epochs)
        per_epoch = sum(1 for _ in islice(self._epoch(random.Random(0)), enough))
        steps = math.ceil(stage.epochs * per_epoch / (1 - stage.copy_lesson))
        self.steps = min(steps, stage.max_steps or steps)

    def batches(self) -> Iterator[Batch]:
        """Without end."""
        rng = random.Random(self.seed)
        copy_steps = int(self.steps * self._stage.copy_lesson)
        for step in range(copy_steps):
            # A model finds out how to attend on short strings, and only then carries it over to long ones.
            pieces = rng.randint(2, _SHORT_COPY + int((_LONG_COPY - _SHORT_COPY) * (step / copy_steps) ** 3))
            count = self._stage.batch_pairs or max(1, self._stage.batch_tokens // (2 * pieces + 4))
            yield [self._copy(pieces, rng) for _ in range(count)]
        while True:
            yield from self._epoch(rng)

    def _align(self) -> None:
        by_direction: dict[Languages, list[Dataset]] = defaultdict(list)
        for dataset in self._datasets:
            if not dataset.noise:
                by_direction[dataset.texts[0].direction].append(dataset)
        for direction, datasets in by_direction.items():
            texts = with_links([text for dataset in datasets for text in dataset.texts])
            remaining = iter(texts)
            for dataset in datasets:
                dataset.texts = list(islice(remaining, len(dataset.texts)))
            if self._stage.patchwork:
                self._patchworks[direction] = Patchwork(texts, self._stage.misspelling)

    def _epoch(self, rng: random.Random) -> Iterator[Batch]:
        examples, tokens, pairs = self._examples(rng), self._stage.batch_tokens, self._stage.batch_pairs
        return batched(examples, tokens, pairs) if pairs else bucketed(examples, tokens, rng)

    def _examples(self, rng: random.Random) -> Iterator[Example]:
        texts = [text for dataset in self._datasets for text in dataset.epoch(rng)]
        rng.shuffle(texts)
        for start in range(0, len(texts), _ENCODED_AT_ONCE):
            part = texts[start : start + _ENCODED_AT_ONCE]
            patchworks = [
                made
                for text in part
                if (patchwork := self._patchworks.get(text.direction))
                for made in patchwork.sample(int(self._stage.patchwork + rng.random()), rng)
            ]
            examples = self._vocabulary.encode(part + patchworks, self._stage.subword_dropout, rng)
            copies = range(round(self._stage.copy_task * len(part)))
            examples += (self._copy(rng.randint(2, _LONG_COPY), rng) for _ in copies)
            rng.shuffle(examples)
            # BPE-dropout can lengthen a pair past the model's positions; another epoch will have it whole.
            yield from (example for example in examples if example.longest <= _LONGEST_SEQUENCE)

    def _copy(self, length: int, rng: random.Random) -> Example:
        """Scrambled training text, from a language to itself: it can be predicted only by copying."""
        text = rng.choice(rng.choice(self._datasets).texts)
        itself = text.direction[0], text.direction[0]
        (example,) = self._vocabulary.encode([TextPair(text.source, "", itself)])
        before, target_before = self._vocabulary.openings(itself)
        *pieces, end = example.source[len(before) :]
        scrambled = [*rng.sample(pieces, min(length, len(pieces))), end]
        source = [*before, *scrambled]
        return Example(source, [*target_before, *scrambled], [0] * len(source))
