"""Read a stage's tables into texts that fit the model."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from parlata.config.stage_data import BackTranslation, Denoising, StageData
from parlata.io.files import short_digest
from parlata.io.tables import Languages, read_pairs, read_versions
from parlata.models.data.sample import fixed_sample, sentences_in
from parlata.models.data.schedule import Dataset
from parlata.models.vocabulary import Example, TextPair, Vocabulary

_MEASURED_AT_ONCE = 10_000


class DataEntry(BaseModel):
    """One direction of one entry of a stage's `data`."""

    data: StageData
    direction: Languages


@dataclass
class DatasetReader:
    vocabulary: Vocabulary
    max_tokens: int
    counts: list[dict[str, Any]] = field(default_factory=list)  # For the card.

    def training(self, table: Path, part: DataEntry) -> Iterator[Dataset]:
        data = part.data
        noise = data if isinstance(data, Denoising) else None
        rows: Sequence[tuple[str, ...]]
        if isinstance(data, Denoising):
            sentences = sentences_in(table, part.direction[0], None, data.min_words)
            rows = [(row["source"], row["text"], row["text"]) for row in sentences]
        else:
            rows = [(pair.extra["source"], *pair.texts) for pair in read_pairs(table, part.direction)]
        offered = Counter(source for source, *_ in rows)
        if not isinstance(data, BackTranslation):
            rows = fixed_sample(rows, data.limit, lambda row: row[1:2] if noise else row[1:])
        by_source: dict[str, list[list[str]]] = {source: [] for source in offered}
        for source, *sides in rows:
            by_source[source].append(sides)
        for source, pairs in by_source.items():
            texts = self._fitting(pairs, part.direction)
            weight = getattr(data, "weights", {}).get(source, 1)
            about = {
                "type": data.type,
                "direction": "-".join(part.direction),
                "source": source,
                "weight": weight,
            }
            lost = {"too_long": len(pairs) - len(texts), "over_limit": offered[source] - len(pairs)}
            self.counts.append(about | {"pairs": len(texts)} | lost)
            if texts and weight:
                yield Dataset(texts, weight, noise)

    def validation(self, table: Path, part: DataEntry) -> list[Example]:
        """Denoising is validated on the same damage each time."""
        noise = part.data if isinstance(part.data, Denoising) else None
        if noise:
            pairs = [(text, text) for text, *_ in read_versions(table, part.direction[0])]
        else:
            pairs = [pair.texts for pair in read_pairs(table, part.direction)]
        dataset = Dataset(self._fitting(pairs, part.direction), noise=noise)
        return self.vocabulary.encode(dataset.epoch(random.Random(0)))

    def _fitting(self, pairs: Sequence[Sequence[str]], direction: Languages) -> list[TextPair]:
        kept = []
        for start in range(0, len(pairs), _MEASURED_AT_ONCE):
            sides = zip(*pairs[start : start + _MEASURED_AT_ONCE], strict=True)
            spelled = zip(*map(self.vocabulary.spelled, sides, direction), strict=True)
            texts = [TextPair(source, target, direction) for source, target in spelled]
            measured = zip(texts, self.vocabulary.encode(texts), strict=True)
            kept += [text for text, example in measured if example.longest <= self.max_tokens]
        return kept


def content_digest(datasets: Sequence[Dataset], valid: Sequence[Example]) -> str:
    """Of the texts alone: scores and locations may change without the model having to."""
    texts = (short_digest(*(side for text in dataset.texts for side in text[:2])) for dataset in datasets)
    return short_digest(*texts, str(valid))
