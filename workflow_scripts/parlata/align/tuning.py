"""Sweep the aligner's thresholds against gold pairs, and judge the choice on text that it was not made on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from parlata.align.monotonic.candidates import Link
from parlata.align.monotonic.side import Array
from parlata.align.scale import Scale
from parlata.align.translations import open_aligner
from parlata.config.encoder import Thresholds
from parlata.config.texts import Layout
from parlata.errors import ParlataError
from parlata.files import read_json, write_json
from parlata.notes import Notes
from parlata.progress import progress
from parlata.sources.bitext import Bitext, read_bitexts
from parlata.sources.parallel import read_entries
from parlata.tables import Languages, write_table
from parlata.text.keys import folded

Key = tuple[str, str]  # A pair's two texts, folded.
_CONFIDENCES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_SIMILARITIES = (-0.2, 0, 0.2, 0.4, 0.6, 0.8)  # From unrelated text (0) to plain translations (1).
_FOLDS = 5
_PART = 100  # Sentences.
_PREFIX = 12  # Letters by which gold texts are looked up.


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f1: float


def tune_aligner(
    gold: Path,
    shard_sentences: list[Path],
    caches: list[Path],
    encoder: Path,
    scale: Path,
    languages: Languages,
    thresholds: Thresholds,
    summary: Path,
    sweep: Path,
    curve: Path,
    threads: int,
) -> None:
    """A pair is right when both its texts equal a gold pair's, apart from case, accents and punctuation."""
    entries = read_entries([gold], [], languages, Layout(), Notes())
    keys = {key for e in entries if all(key := (folded(e.versions[0][0]), folded(e.versions[1][0])))}
    settings = [thresholds, *_grid(Scale(**read_json(scale)))]
    # For each part of a document that the gold covers: right, found and gold pairs under each setting.
    counts: dict[tuple[str, int], Array] = defaultdict(lambda: np.zeros((len(settings), 3), int))
    located: set[Key] = set()
    for path, cache in zip(progress(shard_sentences, "Tuning"), caches, strict=True):
        with open_aligner(encoder, scale, cache, languages, threads) as aligner:
            for bitext in read_bitexts(path):
                if places := dict(_locate(keys - located, bitext)):
                    located |= places.keys()
                    judge = _Judge(bitext, places)
                    for row, links in enumerate(aligner.sweep(bitext.sides, settings)):
                        for part, outcome in judge.outcomes(links):
                            counts[bitext.name, part][row] = outcome
    groups = _groups(counts)
    if len(groups) < 2:
        raise ParlataError(
            f"{gold}: {len(located)} of its {len(keys)} pairs are in this source, all in one place or none. "
            f"Tuning needs pairs from two documents, two sections, or more than {_PART} sentences."
        )

    total = np.sum(groups, axis=0)
    folds = [np.sum(groups[fold::_FOLDS], axis=0) for fold in range(min(_FOLDS, len(groups)))]
    held_out = np.sum([fold[_best(total - fold)] for fold in folds], axis=0)
    best = _best(total)
    figures = {
        "thresholds": settings[best].plain(),
        "held_out": _accuracy(held_out)._asdict(),
        "configured": {"thresholds": thresholds.plain(), **_accuracy(total[0])._asdict()},
        "gold_pairs": len(located),
        "gold_pairs_not_in_the_source": len(keys - located),
        "folds": len(folds),
    }
    write_json(summary, figures)
    accuracies = list(map(_accuracy, total))
    rows = (
        [
            "" if each.similarity is None else str(each.similarity),
            str(each.confidence),
            *map(str, (*count, *accuracy)),
        ]
        for each, count, accuracy in zip(settings, total, accuracies, strict=True)
    )
    write_table(sweep, ["similarity", "confidence", "right", "found", "gold", *Accuracy._fields], rows)
    _plot(settings, accuracies, _accuracy(held_out), curve)


def _grid(scale: Scale) -> list[Thresholds]:
    similarities = map(scale.cosine_at, _SIMILARITIES)
    return [Thresholds(similarity=round(s, 3), confidence=c) for s in similarities for c in _CONFIDENCES]


def _locate(keys: set[Key], bitext: Bitext) -> Iterator[tuple[Key, int]]:
    """Each gold pair whose first text starts with one of our sentences, and that sentence's number."""
    by_opening = defaultdict(list)
    for key in keys:
        by_opening[key[0][:_PREFIX]].append(key)
    sentences = [folded(sentence.text) for sentence in bitext.sides[0]]
    text, start = "".join(sentences), 0
    for index, sentence in enumerate(sentences):
        for length in range(min(len(sentence), _PREFIX), _PREFIX + 1):
            for key in by_opening.get(text[start : start + length], ()):
                if text.startswith(key[0], start):
                    yield key, index
        start += len(sentence)


class _Judge:
    """Gold is seldom complete, so links are judged only between a part's first gold pair and its last."""

    def __init__(self, bitext: Bitext, places: dict[Key, int]) -> None:
        self._gold = places.keys()
        self._texts = [[folded(sentence.text) for sentence in side] for side in bitext.sides]
        self._parts: dict[int, int] = {}
        self._gold_in_part: Counter[int] = Counter()
        ours = bitext.sides[0]
        for _, run in groupby(sorted(places.values()), lambda index: (ours[index].section, index // _PART)):
            indexes = list(run)
            self._parts |= dict.fromkeys(range(indexes[0], indexes[-1] + 1), indexes[0])
            self._gold_in_part[indexes[0]] = len(indexes)

    def outcomes(self, links: list[Link]) -> Iterator[tuple[int, tuple[int, int, int]]]:
        found: dict[int, set[Key]] = defaultdict(set)
        for ours, theirs, _ in links:
            if ours.start in self._parts:
                key = "".join(self._texts[0][i] for i in ours), "".join(self._texts[1][j] for j in theirs)
                found[self._parts[ours.start]].add(key)
        seen: set[Key] = set()
        for part, gold in self._gold_in_part.items():
            new = found[part] - seen
            seen |= new
            yield part, (len(new & self._gold), len(new), gold)


def _groups(counts: dict[tuple[str, int], Array]) -> list[Array]:
    """Whole documents are held out if there are several, and otherwise the parts of the one."""
    names = sorted({name for name, _ in counts})
    if len(names) == 1:
        return list(counts.values())
    return [np.sum([count for (name, _), count in counts.items() if name == own], axis=0) for own in names]


def _accuracy(count: Array) -> Accuracy:
    right, found, gold = count.tolist()
    shares = right / max(found, 1), right / gold, 2 * right / (found + gold)
    return Accuracy(*(round(share, 4) for share in shares))


def _best(counts: Array) -> int:
    """The configured setting comes first, so it wins a tie."""
    return int(np.argmax([_accuracy(count).f1 for count in counts]))


def _plot(settings: list[Thresholds], accuracies: list[Accuracy], held_out: Accuracy, path: Path) -> None:
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for similarity, rows in groupby(range(1, len(settings)), lambda row: settings[row].similarity):
        precision, recall, _ = zip(*(accuracies[row] for row in rows), strict=True)
        axes.plot(recall, precision, marker=".", linewidth=1, label=f"similarity {similarity}")
    axes.plot(
        accuracies[0].recall, accuracies[0].precision, "ko", fillstyle="none", ms=10, label="as configured"
    )
    axes.plot(held_out.recall, held_out.precision, "k*", ms=12, label="tuned, held out")
    title = f"Each line runs from confidence {_CONFIDENCES[-1]} (left) to {_CONFIDENCES[0]}"
    axes.set(xlabel="recall", ylabel="precision", title=title)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, format="png", dpi=120)
