"""Mistakes in what a language brings in to be scored, which show only against the rest of its entry."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.config.base import BASELINE, DRAWN_TEST, File
from parlata.config.evaluation import ForTestSet
from parlata.config.project import Config, LanguageEntry
from parlata.errors import suggest

_OWN_METRICS = {"bleu", "chrf", "chrf++", "ter", "right_language", "source_chrf", "dropped"}


def mistakes(config: Config) -> Iterator[str]:
    for code, entry in config.languages.items():
        for mistake in (*_wrong_names(code, entry), *_wrong_files(code, entry)):
            yield f"languages.{code}.{mistake}"


def _wrong_names(code: str, entry: LanguageEntry) -> Iterator[str]:
    for name in entry.evaluation.systems.keys() & {BASELINE, *entry.models}:
        yield f"evaluation.systems.{name}: this name belongs to one of the models, or to the baseline."
    optional = {"COMET": entry.evaluation.comet, "spBLEU": entry.evaluation.spbleu}
    for name in entry.evaluation.metrics:
        if name.lower() in _OWN_METRICS or optional.get(name):
            yield f"evaluation.metrics.{name}: this name belongs to a metric that is computed here."
    for name, test_set in entry.test_sets.items():
        for language, names in test_set.references.items():
            where = f"test_sets.{name}.references"
            if language not in test_set.languages(code):
                yield f"{where}: unknown key '{language}'. {suggest(language, test_set.languages(code))}"
            if len({"all", *names}) <= len(names):
                yield f"{where}.{language}: the names must differ from each other and from 'all'."


def _wrong_files(code: str, entry: LanguageEntry) -> Iterator[str]:
    for name, system in entry.evaluation.systems.items():
        yield from _wrong_places(f"evaluation.systems.{name}.outputs", system.outputs, code, entry)
        for file in system.trained_on:
            yield from _absent(f"evaluation.systems.{name}.trained_on", file)
    for name, metric in entry.evaluation.metrics.items():
        yield from _wrong_places(f"evaluation.metrics.{name}.scores", metric.scores, code, entry)


def _wrong_places(where: str, files: Sequence[ForTestSet], code: str, entry: LanguageEntry) -> Iterator[str]:
    inputs = {DRAWN_TEST: [*entry.sources.values()]} | {name: [one] for name, one in entry.test_sets.items()}
    for file in files:
        if file.test_set not in inputs:
            yield f"{where}: unknown test set '{file.test_set}'. {suggest(file.test_set, inputs)}"
            continue
        pairs = filter(None, (given.languages(code) for given in inputs[file.test_set]))
        directions = sorted({"-".join(way) for pair in pairs for way in (pair, pair[::-1])})
        if file.direction not in directions:
            yield f"{where}: '{file.test_set}' has no {file.direction}, only {', '.join(directions)}."
        if not all(any(given.absences()) for given in inputs[file.test_set]):
            yield from _absent(where, file.path)
    for (test_set, direction), times in Counter((file.test_set, file.direction) for file in files).items():
        if times > 1:
            yield f"{where}: '{test_set}' {direction} is given {times} times."


def _absent(where: str, file: File) -> Iterator[str]:
    if file.path and not Path(file.path).is_file():
        yield f"{where}: there is no file {file.path}."
    elif file.path and "{" in file.path:
        yield f"{where}: Snakemake reads the braces in {file.path} as a wildcard. Rename it."
