"""Which corpora and test sets a language has, and the files that they are made from."""

from typing import Any, NamedTuple

from parlata.config.base import DRAWN_TEST
from parlata.config.project import LanguageEntry
from parlata.io.tables import Languages
from parlata.wiring.code import splitting_packs
from parlata.wiring.plan import CORPUS, LANG, SOURCE, TEST_SET, Plan, Wildcards, available


class TestSet(NamedTuple):
    name: str
    languages: Languages
    table: str


class Corpora:
    """One language's corpora, less the optional sources and test sets that are absent."""

    def __init__(self, plan: Plan, results: str, lang: str) -> None:
        self.entry: LanguageEntry = plan.configs[results].languages[lang]
        self.sources = available(self.entry.sources)
        self._names = {"results": results, "lang": lang}
        # Both orders of two languages are one corpus, with the entry's own language first.
        self.pairs: dict[Languages, list[str]] = {}
        for name, source in self.sources.items():
            if languages := source.languages(lang):
                flip = languages[1] == lang or languages[::-1] in self.pairs
                self.pairs.setdefault((languages[1], languages[0]) if flip else languages, []).append(name)
        self.outside = [
            TestSet(name, given.languages(lang), self.path(f"{TEST_SET}.tsv", test_set=name))
            for name, given in available(self.entry.test_sets).items()
        ]

    @classmethod
    def of(cls, plan: Plan, wildcards: Wildcards) -> "Corpora":
        return cls(plan, wildcards.results, wildcards.lang)

    def path(self, pattern: str, **wildcards: str) -> str:
        return pattern.format(**self._names, **wildcards)

    def table(self, pair: Languages, name: str) -> str:
        return self.path(f"{CORPUS}/{name}", pair="-".join(pair))

    def source_files(self, names: list[str], file: str) -> list[str]:
        return [self.path(f"{SOURCE}/{file}", source=name) for name in names]

    def test_sets(self) -> list[TestSet]:
        return [
            *(TestSet(DRAWN_TEST, pair, self.table(pair, "test.tsv")) for pair in self.pairs),
            *self.outside,
        ]

    def held_out(self) -> dict[str, str]:
        """Every table that training must not give away, by name."""
        drawn = {
            f"{'-'.join(p)} {part}": self.table(p, f"{part}.tsv")
            for p in self.pairs
            for part in ("test", "valid")
        }
        return drawn | {test_set.name: test_set.table for test_set in self.outside}

    def training_sources(self, pair: Languages, training_set: str | None) -> list[str]:
        return [
            name
            for name in self.pairs[pair]
            if not training_set or name in self.entry.training_sets[training_set]
        ]

    def training_tables(self, training_set: str | None) -> dict[Languages, str]:
        file = f"train.{training_set}.tsv" if training_set else "train.tsv"
        return {
            pair: self.table(pair, file) for pair in self.pairs if self.training_sources(pair, training_set)
        }

    def everything(self) -> list[str]:
        tables = [
            table
            for name in (None, *self.entry.training_sets)
            for table in self.training_tables(name).values()
        ]
        return [*tables, self.path(f"{LANG}/corpus/mono.tsv")]

    def gate_inputs(self) -> dict[str, list[str]]:
        languages = {
            self._names["lang"],
            *(code for test_set in self.test_sets() for code in test_set.languages),
        }
        return {
            "held_out": list(self.held_out().values()),
            "documents": [self.table(pair, "held_out_documents.txt") for pair in self.pairs],
            "packs": splitting_packs(*sorted(languages)),
        }


def pair_of(wildcards: Wildcards) -> Languages:
    first, second = wildcards.pair.split("-")
    return first, second


def _sources_of_pair(corpora: Corpora, wildcards: Wildcards) -> list[str]:
    if pair_of(wildcards) not in corpora.pairs:
        raise ValueError(f"No source of {wildcards.lang} gives {wildcards.pair} pairs.")
    return corpora.pairs[pair_of(wildcards)]


def split_sources(plan: Plan, wildcards: Wildcards) -> list[str]:
    corpora = Corpora.of(plan, wildcards)
    names = _sources_of_pair(corpora, wildcards)
    return [name for name in names if name in corpora.entry.split.sources] or names


def split_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora = Corpora.of(plan, wildcards)
    return {
        "source_pairs": corpora.source_files(split_sources(plan, wildcards), "pairs.tsv"),
        "test_sets": [test_set.table for test_set in corpora.outside],
    }


def training_sources(plan: Plan, wildcards: Wildcards) -> list[str]:
    return Corpora.of(plan, wildcards).training_sources(
        pair_of(wildcards), wildcards.subset.removeprefix(".")
    )


def training_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora = Corpora.of(plan, wildcards)
    return corpora.gate_inputs() | {
        "source_pairs": corpora.source_files(training_sources(plan, wildcards), "pairs.tsv"),
        "own_sets": [corpora.table(pair_of(wildcards), name) for name in ("valid.tsv", "test.tsv")],
    }


def mono_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, Any]:
    corpora = Corpora.of(plan, wildcards)
    return corpora.gate_inputs() | {"source_texts": corpora.source_files(list(corpora.sources), "mono.jsonl")}
