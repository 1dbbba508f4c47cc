"""Sweep the aligner's thresholds against gold pairs, and judge the choice on text that it was not made on."""

from collections import defaultdict
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from parlata.align.drafts import open_aligner, others_lexicon
from parlata.align.gold import PART, Gold, Part
from parlata.align.monotonic.side import Array
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.io.tables import Languages, Pair, write_table
from parlata.lexicon.learning import word_pairs
from parlata.people.review.verdicts import read_verdicts
from parlata.runtime.progress import progress
from parlata.sources.bitext import read_bitexts

_CONFIDENCES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_SIMILARITIES = (-0.2, 0, 0.2, 0.4, 0.6, 0.8)  # From unrelated text (0) to plain translations (1).
_FOLDS = 5


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f1: float


def tune_aligner(
    name: str,
    shard_sentences: list[Path],
    caches: list[Path],
    drafts: list[Path],
    encoder: Path,
    scale: Path,
    languages: Languages,
    thresholds: Thresholds,
    summary: Path,
    sweep: Path,
    curve: Path,
    threads: int,
    gold: Path | None = None,
    corrections: Path | None = None,
    lexicon: Path | None = None,
) -> None:
    """A pair is right when both its texts equal a gold pair's, apart from case, accents and punctuation."""
    verdicts = [verdict for verdict in read_verdicts(corrections, languages) if verdict.source == name]
    known = Gold(gold, verdicts, languages)
    settings = [thresholds, *_grid(Scale(**read_json(scale)))]
    # For each part of a document that the gold covers: right, found and gold pairs under each setting.
    counts: dict[tuple[str, Part], Array] = defaultdict(lambda: np.zeros((len(settings), 3), int))
    for path, cache, draft in zip_longest(progress(shard_sentences, "Tuning"), caches, drafts):
        bitexts = list(read_bitexts(path))
        if not any(judges := [known.judge(bitext) for bitext in bitexts]):
            continue
        # What reviewers said of a pair must not help to find it.
        others = others_lexicon(lexicon, draft).without(word_pairs(Pair(*x.wanted) for x in verdicts))
        with open_aligner(encoder, scale, cache, languages, threads, others) as aligner:
            alignments = aligner.sweep([bitext.sides for bitext in bitexts], settings).alignments
        for bitext, judge, by_setting in zip(bitexts, judges, alignments, strict=True):
            for row, links in enumerate(by_setting):
                for part, outcome in judge.outcomes(links) if judge else ():
                    counts[bitext.name, part][row] = outcome
    groups = _groups(counts)
    located = len(known.right & known.located)
    if len(groups) < 2 or not located:
        raise ParlataError(
            f"{gold or corrections}: {located} of {len(known.right)} right pairs are in '{name}', "
            "all in one place or none. Tuning needs pairs from two documents, two sections, "
            f"or more than {PART} sentences."
        )

    total = np.sum(groups, axis=0)
    folds = [np.sum(groups[fold::_FOLDS], axis=0) for fold in range(min(_FOLDS, len(groups)))]
    held_out = np.sum([fold[_best(total - fold)] for fold in folds], axis=0)
    best = _best(total)
    figures = {
        "thresholds": settings[best].plain(),
        "held_out": _accuracy(held_out)._asdict(),
        "configured": {"thresholds": thresholds.plain(), **_accuracy(total[0])._asdict()},
        "gold_pairs": located,
        "gold_pairs_not_in_the_source": len(known.right) - located,
        "rejected_pairs": len(known.wrong & known.located),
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


def _groups(counts: dict[tuple[str, Part], Array]) -> list[Array]:
    """Whole documents are held out if there are several, and otherwise the parts of the one."""
    names = sorted({name for name, _ in counts})
    if len(names) == 1:
        return list(counts.values())
    return [np.sum([count for (name, _), count in counts.items() if name == own], axis=0) for own in names]


def _accuracy(count: Array) -> Accuracy:
    right, found, gold = count.tolist()
    shares = right / max(found, 1), right / max(gold, 1), 2 * right / max(found + gold, 1)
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
