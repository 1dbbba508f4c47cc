"""Look up the config by a job's wildcards."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from parlata import ROOT
from parlata.config.base import File
from parlata.config.load import load_config
from parlata.config.project import Config, LanguageEntry
from parlata.config.reading import read_yaml
from parlata.io.tables import Languages
from parlata.planning.corpora import Corpora
from parlata.planning.downloads import local
from parlata.planning.models import Models
from parlata.planning.pack_checks import check_packs
from parlata.runtime.fingerprints import fingerprint_of

Wildcards = Any


class Language(NamedTuple):
    """Stands for the wildcards of a whole language, as a named target needs them."""

    results: str
    lang: str


class Plan:
    """The user's config and the demo's. `results` is a wildcard, so that one DAG holds both."""

    def load(self, given: Mapping[str, Any]) -> None:
        check_packs()
        self.main = load_config(given)
        demo = load_config(read_yaml(ROOT / "config" / "demo.yaml"), Path() if Path.cwd() == ROOT else ROOT)
        self.configs = {demo.results: demo, self.main.results: self.main}
        self.demo = self.configs[demo.results]
        self.downloads = self.main.downloads  # Shared, so that the demo and real runs fetch the encoder once.
        self._models: dict[Language, Models] = {}

    def config(self, w: Wildcards) -> Config:
        return self.configs[w.results]

    def entry(self, w: Wildcards) -> LanguageEntry:
        return self.config(w).languages[w.lang]

    def entries(self) -> Iterator[tuple[str, LanguageEntry]]:
        return (item for config in self.configs.values() for item in config.languages.items())

    def source(self, w: Wildcards) -> Any:
        self.corpora(w).require(f"sources.{w.source}")
        return self.entry(w).sources[w.source]

    def test_set(self, w: Wildcards) -> Any:
        self.corpora(w).require(f"test_sets.{w.test_set}")
        return self.entry(w).test_sets[w.test_set]

    def languages(self, w: Wildcards) -> Languages:
        """The two languages of the job's source."""
        return self.source(w).languages(w.lang)

    def models(self, w: Wildcards) -> Models:
        if (language := Language(w.results, w.lang)) not in self._models:
            self._models[language] = Models(self.config(w), w.lang)
        return self._models[language]

    def corpora(self, w: Wildcards) -> Corpora:
        return self.models(w).corpora

    def planned(self) -> list[Corpora]:
        """Those of the languages that the run's targets are about."""
        return [models.corpora for models in self._models.values()]

    def store(self, w: Wildcards) -> str:
        return self.corpora(w).store

    def local(self, file: File) -> str:
        return local(file, self.downloads)


plan = Plan()


def pair(w: Wildcards) -> Languages:
    first, second = w.pair.split("-")
    return first, second


def fingerprint(*inputs: Callable[[Wildcards], str | list[str]]) -> Callable[[Wildcards], str | list[str]]:
    """The `fingerprint` input of a rule that reads the user's files. Give it the functions that name them."""

    def path(w: Wildcards) -> str | list[str]:
        fetched = tuple(f"{plan.downloads}/{kind}/" for kind in ("files", "unpacked", "wikimedia"))
        given = (function(w) for function in inputs)
        paths = [path for found in given for path in ([found] if isinstance(found, str) else found)]
        own = [path for path in paths if not path.startswith(fetched)]
        return fingerprint_of(own, w.get("results")) if own or w.get("results") else []

    return path
