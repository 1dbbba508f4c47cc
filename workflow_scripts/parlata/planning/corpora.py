"""Which corpora and test sets a language has."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from parlata.config.base import DRAWN_TEST
from parlata.config.bases import Lexicon
from parlata.config.project import Config
from parlata.config.source import Dispensable, Input
from parlata.io.tables import Languages
from parlata.planning.downloads import needs

AnyInput = TypeVar("AnyInput", bound=Input)


class TestSet(NamedTuple):
    name: str
    languages: Languages
    table: str


class Task(NamedTuple):
    """A test set in one direction."""

    test_set: TestSet
    direction: Languages

    @property
    def name(self) -> str:
        return f"{self.test_set.name}.{'-'.join(self.direction)}"


def terms(inputs: Mapping[str, Input]) -> dict[str, dict[str, Any]]:
    keys = {"type", "licence", "redistributable"}
    return {name: given.model_dump(include=keys) for name, given in inputs.items()}


def store_of(config: Config) -> str:
    """The folder for what must outlive the results."""
    results = Path(config.results)
    return config.store or f"{results.resolve() if results.name in ('', '..') else results}-store"


class Corpora:
    """One language's corpora, less what is optional and either absent or failed to download."""

    def __init__(self, config: Config, lang: str) -> None:
        self.lang, self.entry = lang, config.languages[lang]
        self.folder, self.store = f"{config.results}/{lang}", f"{store_of(config)}/{lang}"
        self.needs = {need.key: need for need in needs(self.entry, lang, config.downloads)}
        self._omissions: dict[str, str] = {}  # By the key in the language's entry.
        self.sources = self._available("source", "sources", self.entry.sources)
        self.given_test_sets = self._available("test set", "test_sets", self.entry.test_sets)
        if not self._has("lexicon", "lexicon", self.entry.lexicon):
            self.entry = self.entry.model_copy(update={"lexicon": Lexicon()})
        # Both orders of two languages are one corpus, with the entry's own language first.
        self.pairs: dict[Languages, list[str]] = {}
        for name, source in self.sources.items():
            if languages := source.languages(lang):
                flip = languages[1] == lang or languages[::-1] in self.pairs
                self.pairs.setdefault((languages[1], languages[0]) if flip else languages, []).append(name)
        self.outside = [
            TestSet(name, given.languages(lang), f"{self.folder}/test_sets/{name}.tsv")
            for name, given in self.given_test_sets.items()
        ]
        drawn = [TestSet(DRAWN_TEST, pair, self.table(pair, "test.tsv")) for pair in self.pairs]
        self.test_sets = [*drawn, *self.outside]
        self.tasks = [
            Task(test_set, direction)
            for test_set in self.test_sets
            for direction in (test_set.languages, test_set.languages[::-1])
        ]

    def _available(self, kind: str, key: str, inputs: Mapping[str, AnyInput]) -> dict[str, AnyInput]:
        return {name: x for name, x in inputs.items() if self._has(f"{kind} '{name}'", f"{key}.{name}", x)}

    def _has(self, label: str, key: str, given: Dispensable) -> bool:
        reasons = [why for _, why in given.absences()] if given.optional else []
        reasons += (f"{why} Each run tries again." for why in self.needs[key].failures().values())
        if reasons:
            self._omissions[key] = f"The optional {label} is left out: {reasons[0]}"
        return not reasons

    def require(self, key: str) -> None:
        """A target may be the path of a result of something that is left out."""
        if key in self._omissions:
            raise ValueError(self._omissions[key])

    def table(self, pair: Languages, name: str) -> str:
        return f"{self.folder}/corpus/{'-'.join(pair)}/{name}"

    def held_out(self) -> dict[str, str]:
        """Every table that training must not give away, by name."""
        drawn = {
            f"{'-'.join(pair)} {part}": self.table(pair, f"{part}.tsv")
            for pair in self.pairs
            for part in ("test", "valid")
        }
        return drawn | {test_set.name: test_set.table for test_set in self.outside}

    def training_sources(self, pair: Languages, training_set: str | None) -> list[str]:
        if pair not in self.pairs:
            raise ValueError(f"No source of {self.lang} gives {'-'.join(pair)} pairs.")
        names = self.pairs[pair]
        return [name for name in names if not training_set or name in self.entry.training_sets[training_set]]

    def training_tables(self, training_set: str | None) -> dict[Languages, str]:
        file = f"train.{training_set}.tsv" if training_set else "train.tsv"
        return {
            pair: self.table(pair, file) for pair in self.pairs if self.training_sources(pair, training_set)
        }

    def omissions(self) -> Iterator[str]:
        """What the config asks for and this machine lacks."""
        yield from self._omissions.values()
        if not self.sources:
            yield "None of its sources is on this machine, so there is no corpus to build."
