"""What the raters found: each system's means, their agreement, and how far each metric follows them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from parlata.io.notes import Notes
from parlata.io.tables import write_table
from parlata.people.rating import statistics
from parlata.people.rating.keys import COMMENT, SCALES, Key
from parlata.people.rating.returned import Round, read_rounds
from parlata.runtime.progress import progress

Values = Mapping[str, Mapping[str, float]]  # By item and rater.
Entry = TypeVar("Entry")
_FEWEST_POINTS = 3


def analyse_ratings(
    folder: Path,
    sheets: dict[str, str],
    key_files: dict[str, str],
    systems: Path,
    agreement: Path,
    correlations: Path,
    ratings: Path,
    notes: Path,
) -> None:
    """Rounds are never pooled: between two of them, a system's name may pass to another model."""
    noted = Notes()
    rounds = read_rounds(folder, sheets, key_files, noted)
    if not rounds:
        noted.warnings.append(f"No sheet in {folder / 'returned'} has a rating in it.")
    tables = (
        (systems, _systems, ["system", "mean", "low", "high", "sentences"]),
        (agreement, _agreement, ["alpha", "low", "high", "same_answer", "translations"]),
        (correlations, _correlations, ["level", "metric", "coefficient", "value", "low", "high", "points"]),
    )
    for path, rows_of, columns in tables:
        rows = (
            [_label(rated.key), criterion, *row, ", ".join(sorted(set().union(*values.values())))]
            for rated in progress(rounds, "Analysing ratings", unit=" rounds")
            for criterion in SCALES
            if (values := rated.values(criterion))
            for row in rows_of(rated.key, values, criterion)
        )
        write_table(path, ["round", "criterion", *columns, "raters"], rows)
    header = ["round", "line", "system", "rater", *SCALES, COMMENT, "source", "translation"]
    write_table(ratings, header, (row for rated in rounds for row in _ratings(rated)))
    noted.write(notes)


def _label(key: Key) -> str:
    """The test set, the direction and the round's number."""
    return key.name.rpartition(".")[0]


def _cells(*figures: float) -> list[str]:
    return ["" if math.isnan(figure) else f"{figure:z.3f}" for figure in figures]


def _by_sentence(key: Key, entries: Iterable[tuple[str, Entry]]) -> list[list[Entry]]:
    found = defaultdict(list)
    for item, entry in entries:
        found[key.items[item].line].append(entry)
    return list(found.values())


def _by_system(key: Key, values: Values) -> dict[str, list[float]]:
    """For each sentence, the mean of its raters."""
    found = defaultdict(list)
    for item, answers in values.items():
        for system in key.items[item].systems:
            found[system].append(fmean(answers.values()))
    return found


def _systems(key: Key, values: Values, criterion: str) -> Iterator[list[str]]:
    for system, own in sorted(
        _by_system(key, values).items(), key=lambda entry: (-fmean(entry[1]), entry[0])
    ):
        yield [system, *_cells(*statistics.mean(own)), str(len(own))]


def _agreement(key: Key, values: Values, criterion: str) -> Iterator[list[str]]:
    shared = [(item, list(answers.values())) for item, answers in values.items() if len(answers) > 1]
    if shared:
        alpha, same = statistics.agreement(_by_sentence(key, shared), list(SCALES[criterion].values()))
        yield [*_cells(*alpha, same), str(len(shared))]


def _correlations(key: Key, values: Values, criterion: str) -> Iterator[list[str]]:
    for metric in dict.fromkeys(metric for item in key.items.values() for metric in item.metrics):
        points = [
            (item, (key.items[item].metrics[metric], fmean(answers.values())))
            for item, answers in values.items()
            if metric in key.items[item].metrics
        ]
        for coefficient in statistics.COEFFICIENTS if len(points) >= _FEWEST_POINTS else ():
            figure = statistics.sentence_correlation(_by_sentence(key, points), coefficient)
            yield ["sentence", metric, coefficient, *_cells(*figure), str(len(points))]
    means = _by_system(key, values)
    for metric, scores in key.system_metrics.items():
        pairs = [(score, fmean(means[system])) for system, score in scores.items() if system in means]
        for coefficient in statistics.COEFFICIENTS if len(pairs) >= _FEWEST_POINTS else ():
            figure = statistics.system_correlation(pairs, coefficient)
            yield ["system", metric, coefficient, *_cells(*figure), str(len(pairs))]


def _ratings(rated: Round) -> Iterator[list[str]]:
    answered = ((rated.key.items[item], rater, answers) for (item, rater), answers in rated.answers.items())
    for item, rater, answers in sorted(answered, key=lambda row: (row[0].line, row[0].systems, row[1])):
        given = [answers.get(column, "") for column in (*SCALES, COMMENT)]
        for system in item.systems:
            yield [_label(rated.key), str(item.line), system, rater, *given, item.source, item.translation]
