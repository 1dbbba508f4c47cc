"""A release's data card: its sources, licences and counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import yaml
from pydantic import BaseModel

from parlata.io.files import write_lines
from parlata.io.markdown import escaped, table
from parlata.text.languages import language

PARTS = ("train", "valid", "test")
_FILES = """\
- `corpus/{pair}/{split}.csv`: `source` is the pair's second language and `target` its first.
  `similarity` is the aligner's score, the miner's, or a table's own: compare it only within one source.
  `article_title` is the article, the part of a document or the table's group.
- `corpus/{pair}/{split}.jsonl`: the same pairs with `id`, `translation` by language, and `origin`,
  which names a source above. `review` marks the training pairs that were accepted or fixed on a sheet.
- `corpus/{pair}/{split}.{language}.txt`: the same pairs, line by line.
- `monolingual/{language}.txt` and `.jsonl`: unaligned sentences.
- `translations/{test set}.{direction}.csv`: `id` (the line in the whole test set), `source`,
  each reference, and a column for each system.

Pairs were cleaned and deduplicated by program, and training text that gives away a held-out sentence
was removed. Text is in its sources' spelling. In a spreadsheet program, import the CSV columns as text:
a sentence that opens with `=` or `-` may otherwise be taken for a formula."""


class Terms(BaseModel):
    type: str = ""
    licence: str | None = None
    redistributable: bool = False


@dataclass
class Contents:
    """What the results hold, whether it is released or not."""

    lang: str
    sources: defaultdict[str, Terms]
    test_sets: dict[str, Terms]
    pairs: defaultdict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    sentences: Counter[tuple[str, str]] = field(default_factory=Counter)
    lines: dict[str, Counter[str]] = field(default_factory=dict)

    def used(self) -> Iterator[tuple[str, str, Terms]]:
        """The name, kind and terms of each source and test set that gave text."""
        for name in dict.fromkeys(source for _, source in (*self.pairs, *self.sentences)):
            yield name, self.sources[name].type or "no longer configured", self.sources[name]
        for name in dict.fromkeys(file.partition(".")[0] for file in self.lines):
            if name in self.test_sets:
                yield name, "test set", self.test_sets[name]

    def withheld(self) -> list[str]:
        return [name for name, _, terms in self.used() if not terms.redistributable]


def write_card(path: Path, contents: Contents) -> None:
    name = language(contents.lang).names[0]
    sources = (
        [source, kind, terms.licence or "not stated", _fate(terms)] for source, kind, terms in contents.used()
    )
    pairs = (
        [corpus, source, *(counts[part] for part in PARTS), _fate(contents.sources[source])]
        for (corpus, source), counts in contents.pairs.items()
    )
    sentences = (
        [code, source, count, _fate(contents.sources[source])]
        for (code, source), count in contents.sentences.items()
    )
    lines = ([file, c["released"], c["withheld"], c["blanked"]] for file, c in contents.lines.items())
    blocks = [
        f"---\n{_metadata(contents, name)}---",
        f"# {name} corpora and test translations",
        f"Made with Parlata {version('parlata')}. Each text stays under its source's licence.",
        *(_withholding(contents) if contents.withheld() else ()),
        *_section("Sources", ["name", "kind", "licence", "text"], sources),
        *_section("Pairs", ["corpus", "source", *PARTS, "text"], pairs),
        *_section("Monolingual sentences", ["language", "source", "sentences", "text"], sentences),
        *_section(
            "Test translations", ["file", "lines released", "lines withheld", "outputs blanked"], lines
        ),
        "## Files",
        _FILES,
    ]
    write_lines(path, ["\n\n".join(blocks)])


def _withholding(contents: Contents) -> Iterator[str]:
    yield (
        f"**Withheld:** {escaped(', '.join(contents.withheld()))}. These are not marked as redistributable, "
        "so their text is left out, with their test lines and all translations of those. A system's output "
        "that repeats one of their corpus sentences is blanked. Models may have been trained on them."
    )


def _fate(terms: Terms) -> str:
    return "released" if terms.redistributable else "withheld"


def _metadata(contents: Contents, name: str) -> str:
    """The header with which the `datasets` library finds each corpus and its splits."""
    splits: dict[str, Counter[str]] = defaultdict(Counter)
    for (corpus, source), counts in contents.pairs.items():
        if contents.sources[source].redistributable:
            splits[corpus] += counts
    configs = [
        {
            "config_name": corpus,
            "data_files": [{"split": part, "path": f"corpus/{corpus}/{part}.jsonl"} for part in counts],
        }
        for corpus, counts in splits.items()
    ]
    about = {"pretty_name": f"{name} corpora", "task_categories": ["translation"], "configs": configs}
    return yaml.safe_dump(about, allow_unicode=True, sort_keys=False)


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    body = list(rows)
    return [f"## {title}", table(header, body)] if body else []
