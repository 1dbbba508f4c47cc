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
from parlata.models.data.phrases import Patchwork, with_links
from parlata.models.vocabulary import Example, Text, Vocabulary

Batch = list[Example]
MASK = "___"
_ENCODED_AT_ONCE = 32
_BATCHES_SORTED_TOGETHER = 16
_LONGEST_SEQUENCE = 1020
_SHORT_COPY, _LONG_COPY = 8, 60


@dataclass
class Material:
    """Texts in one direction, each of which an epoch holds `weight` times."""

    texts: list[Text]
    weight: float = 1
    noise: Denoising | None = None

    def draw(self, chance: random.Random) -> list[Text]:
        whole, part = divmod(self.weight, 1)
        texts = self.texts * int(whole) + chance.sample(self.texts, round(part * len(self.texts)))
        if self.noise:
            return [text._replace(source=damage(text.source, self.noise, chance)) for text in texts]
        return texts


def damage(sentence: str, noise: Denoising, chance: random.Random) -> str:
    words = sentence.split()
    draws = ((word, chance.random()) for word in words)
    left = [MASK if draw < noise.masked else word for word, draw in draws if draw < 1 - noise.deleted]
    return " ".join(left or words[:1])


def fill(examples: Iterable[Example], tokens: float, pairs: int | None = None) -> Iterator[Batch]:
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


def fill_evenly(examples: Iterable[Example], tokens: int, chance: random.Random) -> Iterator[Batch]:
    """Batches of similar lengths: attention costs every token as much as the batch's longest example."""
    left: Batch = []
    for pool in fill(examples, tokens * _BATCHES_SORTED_TOGETHER):
        *whole, left = fill(sorted(left + pool, key=lambda example: -example.longest), tokens)
        chance.shuffle(whole)
        yield from whole
    if left:
        yield left


class Course:
    """The same seed gives the same batches, so that a run can resume."""

    def __init__(
        self, materials: Sequence[Material], vocabulary: Vocabulary, stage: Stage, seed: int
    ) -> None:
        self._materials, self._vocabulary, self._stage, self.seed = materials, vocabulary, stage, seed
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
        chance = random.Random(self.seed)
        lesson = int(self.steps * self._stage.copy_lesson)
        for step in range(lesson):
            # A model finds out how to attend on short strings, and only then carries it over to long ones.
            pieces = chance.randint(2, _SHORT_COPY + int((_LONG_COPY - _SHORT_COPY) * (step / lesson) ** 3))
            count = self._stage.batch_pairs or max(1, self._stage.batch_tokens // (2 * pieces + 4))
            yield [self._copy(pieces, chance) for _ in range(count)]
        while True:
            yield from self._epoch(chance)

    def _align(self) -> None:
        by_direction: dict[Languages, list[Material]] = defaultdict(list)
        for material in self._materials:
            if not material.noise:
                by_direction[material.texts[0].direction].append(material)
        for direction, materials in by_direction.items():
            texts = with_links([text for material in materials for text in material.texts])
            remaining = iter(texts)
            for material in materials:
                material.texts = list(islice(remaining, len(material.texts)))
            if self._stage.patchwork:
                self._patchworks[direction] = Patchwork(texts, self._stage.misspelling)

    def _epoch(self, chance: random.Random) -> Iterator[Batch]:
        examples, tokens, pairs = self._examples(chance), self._stage.batch_tokens, self._stage.batch_pairs
        return fill(examples, tokens, pairs) if pairs else fill_evenly(examples, tokens, chance)

    def _examples(self, chance: random.Random) -> Iterator[Example]:
        texts = [text for material in self._materials for text in material.draw(chance)]
        chance.shuffle(texts)
        for start in range(0, len(texts), _ENCODED_AT_ONCE):
            part = texts[start : start + _ENCODED_AT_ONCE]
            sewn = [
                made
                for text in part
                if (patchwork := self._patchworks.get(text.direction))
                for made in patchwork.sew(int(self._stage.patchwork + chance.random()), chance)
            ]
            examples = self._vocabulary.encode(part + sewn, self._stage.subword_dropout, chance)
            copies = range(round(self._stage.copy_task * len(part)))
            examples += (self._copy(chance.randint(2, _LONG_COPY), chance) for _ in copies)
            chance.shuffle(examples)
            # BPE-dropout can lengthen a pair past the model's positions; another epoch will have it whole.
            yield from (example for example in examples if example.longest <= _LONGEST_SEQUENCE)

    def _copy(self, length: int, chance: random.Random) -> Example:
        """Scrambled training text, from a language to itself: it can be predicted only by copying."""
        text = chance.choice(chance.choice(self._materials).texts)
        itself = text.direction[0], text.direction[0]
        (example,) = self._vocabulary.encode([Text(text.source, "", itself)])
        before, target_before = self._vocabulary.openings(itself)
        *pieces, end = example.source[len(before) :]
        scrambled = [*chance.sample(pieces, min(length, len(pieces))), end]
        source = [*before, *scrambled]
        return Example(source, [*target_before, *scrambled], [0] * len(source))
