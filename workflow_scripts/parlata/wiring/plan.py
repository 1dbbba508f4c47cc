"""Look up the config by a job's wildcards, and name the files that jobs share."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from parlata import ROOT
from parlata.config.base import File
from parlata.config.load import load_config
from parlata.config.project import Config, LanguageEntry
from parlata.config.reading import read_yaml
from parlata.config.source import Input
from parlata.config.texts import AlignedText
from parlata.io.files import short_digest
from parlata.io.tables import Languages
from parlata.wiring.packs import check_packs

Wildcards = Any
AnyInput = TypeVar("AnyInput", bound=Input)

# Path patterns. `results` is a wildcard so that one DAG holds both the user's config and the demo.
LANG = "{results}/{lang}"
SOURCE = LANG + "/sources/{source}"
# A source's reader and aligner leave each shard's share here, as .links.tsv, .mono.jsonl and .notes.json.
PART = SOURCE + "/parts/{shard}"
CORPUS = LANG + "/corpus/{pair}"
TEST_SET = LANG + "/test_sets/{test_set}"
MODEL = LANG + "/models/{model}"
TRANSLATION = LANG + "/translations/{model}/{test_set}.{pair}.txt"
SENTENCE_SCORES = LANG + "/scores/{test_set}.{pair}.sentences.tsv"
SCORES = LANG + "/scores/{test_set}.{pair}.tsv"
LOGS = "{results}/logs/{lang}"


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint that matches only these names."""
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"


def safe_name(name: str) -> str:
    """A readable name that is fit for a wildcard and differs wherever `name` does."""
    plain = re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._-")[-60:]
    return plain if plain == name and name.islower() else f"{plain}-{short_digest(name)[:8]}".lstrip("-")


def available(inputs: Mapping[str, AnyInput]) -> dict[str, AnyInput]:
    """Without the optional ones whose files are absent."""
    return {name: given for name, given in inputs.items() if not (given.optional and any(given.absences()))}


class Plan:
    """The user's config and the demo's, told apart by their results folders."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        check_packs()
        self.main = load_config(given)
        demo = load_config(
            read_yaml(ROOT / "config" / "demo.yaml"), base=Path() if Path.cwd() == ROOT else ROOT
        )
        self.configs = {demo.results: demo, self.main.results: self.main}
        self.demo = self.configs[demo.results]
        # Shared, so that the demo and real runs fetch the encoder once.
        self.downloads = self.main.downloads

    def config(self, wildcards: Wildcards) -> Config:
        return self.configs[wildcards.results]

    def entry(self, wildcards: Wildcards) -> LanguageEntry:
        return self.config(wildcards).languages[wildcards.lang]

    def source(self, wildcards: Wildcards) -> Any:
        return self.entry(wildcards).sources[wildcards.source]

    def test_set(self, wildcards: Wildcards) -> AlignedText:
        return self.entry(wildcards).test_sets[wildcards.test_set]

    def languages(self, wildcards: Wildcards) -> Languages:
        """The two languages of the job's source."""
        return self.source(wildcards).languages(wildcards.lang)

    def entries(self) -> Iterator[tuple[str, LanguageEntry]]:
        for config in self.configs.values():
            yield from config.languages.items()

    def local(self, file: File) -> str:
        """Where the file is, or will be once it is downloaded."""
        if file.path:
            return file.path
        name = re.sub(r"[^\w.+-]+", "_", file.name)
        return f"{self.downloads}/{'unpacked' if file.member else 'files'}/{file.key}/{name}"

    def remote(self, wildcards: Wildcards) -> File:
        """The file to download or unpack into the folder `wildcards.key`."""
        for _, entry in self.entries():
            for given in filter(
                None,
                (
                    *entry.sources.values(),
                    *entry.test_sets.values(),
                    entry.diagnostics,
                    entry.evaluation,
                    entry.lexicon,
                ),
            ):
                for _, file in given.files():
                    for candidate in (file, file.archive):
                        if candidate.url and candidate.key == wildcards.key:
                            return candidate
        raise KeyError(f"No URL in the config is stored under {wildcards.key}")

    def encoder(self, wildcards: Wildcards) -> str:
        """The prepared encoder's folder."""
        return self.encoder_folder(self.config(wildcards))

    def encoder_folder(self, config: Config) -> str:
        return f"{self.downloads}/encoders/{safe_name(config.encoder.model)}"

    def encoder_model(self, wildcards: Wildcards) -> str:
        return {safe_name(c.encoder.model): c.encoder.model for c in self.configs.values()}[wildcards.encoder]

    def embeddings(self, wildcards: Wildcards) -> str:
        """The shard's embedding cache. No rule's output, so Snakemake never deletes it."""
        return f"{wildcards.results}/cache/{wildcards.lang}/{wildcards.source}/{wildcards.shard}.sqlite"

    def store(self, wildcards: Wildcards) -> str:
        """The language's folder for what must outlive the results."""
        config = self.config(wildcards)
        results = (
            Path(config.results).resolve() if Path(config.results).name in ("", "..") else config.results
        )
        return f"{config.store or f'{results}-store'}/{wildcards.lang}"
