"""A release's data card: its sources, licences and counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from parlata.corpus.permissions import Permissions, Terms
from parlata.io.files import write_lines
from parlata.io.markdown import escaped, table
from parlata.text.languages import language

PARTS = ("train", "valid", "test")
_FILES = """\
**Programs should read the JSONL or the text files, which hold the exact text.** The CSV files are for
spreadsheets: a cell that opens with `=`, `+`, `-` or `@` has an apostrophe put before it, so that it
is not run as a formula.

- `corpus/{pair}/{split}.jsonl`: `id`, `translation` by language, and `origin`, which names a source above.
  `document` is the article, the part of a document or the table's group.
  `similarity` is the aligner's score, the miner's, or a table's own: compare it only within one source.
  `review` marks the training pairs that were accepted or fixed on a sheet.
- `corpus/{pair}/{split}.{language}.txt`: the same pairs, line by line.
- `corpus/{pair}/{split}.tmx`: the same pairs as a translation memory.
- `corpus/{pair}/{split}.csv`: `source` is the pair's second language and `target` its first;
  `article_title` is the `document`.
- `monolingual/{language}.txt` and `.jsonl`: unaligned sentences.
- `translations/{test set}.{direction}.jsonl` and `.csv`: `id` (the line in the whole test set), `source`,
  each reference, and each system's output.
- `report.html`: how the corpora were made and how the systems score, withheld text included in the
  figures. It quotes no text.

Pairs were cleaned and deduplicated by program, and training text that gives away a held-out sentence
was removed. Text is in its sources' spelling."""
_WITHHELD = (
    "**Withheld:** {}. No source that is marked as redistributable holds this text, so it is left out, "
    "with its test lines and all translations of those. A system's output that repeats one of its "
    "sentences is blanked. Models may have been trained on it."
)
_FATES = {True: "released", False: "withheld"}


@dataclass
class Contents:
    """What the results hold, whether it is released or not."""

    lang: str
    permissions: Permissions
    # By corpus, source and whether they are released: the number in each part.
    pairs: defaultdict[tuple[str, str, bool], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    sentences: Counter[tuple[str, str]] = field(default_factory=Counter)  # By language and source.
    lines: dict[str, Counter[str]] = field(default_factory=dict)  # By test set and direction.

    def used(self) -> Iterator[tuple[str, str, Terms]]:
        """The name, kind and terms of each source and test set that gave text."""
        names = [name for _, name, _ in self.pairs] + [name for _, name in self.sentences]
        for name in dict.fromkeys(names):
            terms = self.permissions.sources.get(name, Terms(type="no longer there"))
            yield name, terms.type, terms
        for name in dict.fromkeys(task.partition(".")[0] for task in self.lines):
            if name in self.permissions.test_sets:
                yield name, "test set", self.permissions.test_sets[name]


def write_card(path: Path, contents: Contents) -> None:
    name, permissions = language(contents.lang).names[0], contents.permissions
    sources = (
        [source, kind, terms.licence or "not stated", _FATES[terms.redistributable]]
        for source, kind, terms in contents.used()
    )
    pairs = (
        [corpus, source, *(counts[part] for part in PARTS), _FATES[is_released]]
        for (corpus, source, is_released), counts in contents.pairs.items()
    )
    sentences = (
        [code, source, count, _FATES[permissions.permits(source)]]
        for (code, source), count in contents.sentences.items()
    )
    lines = ([task, c["released"], c["withheld"], c["blanked"]] for task, c in contents.lines.items())
    blocks = [
        f"---\n{_metadata(contents, name)}---",
        f"# {name} corpora and test translations",
        f"Made with Parlata {version('parlata')}. Each text stays under its source's licence.",
        *([_WITHHELD.format(escaped(", ".join(permissions.withheld)))] if permissions.withheld else ()),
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


def _metadata(contents: Contents, name: str) -> str:
    """The header with which the `datasets` library finds each corpus, its splits and its columns' types."""
    files: dict[str, dict[str, str]] = defaultdict(dict)  # By the library's configuration and split.
    features = {}
    for (corpus, _, is_released), counts in contents.pairs.items():
        if is_released:
            files[corpus] |= {part: f"corpus/{corpus}/{part}.jsonl" for part in counts}
            features[corpus] = _pair_features(corpus.split("-"))
    for code, source in contents.sentences:
        if contents.permissions.permits(source):
            files[code] = {"train": f"monolingual/{code}.jsonl"}
            features[code] = _strings("text", "origin", "document")
    about = {
        "pretty_name": f"{name} corpora",
        "task_categories": ["translation"],
        "configs": [
            {
                "config_name": config,
                "data_files": [{"split": s, "path": splits[s]} for s in PARTS if s in splits],
            }
            for config, splits in files.items()
        ],
        # Without these, it would guess them from the first rows, which may all lack a score.
        "dataset_info": [{"config_name": config, "features": own} for config, own in features.items()],
    }
    return yaml.safe_dump(about, allow_unicode=True, sort_keys=False)


def _pair_features(languages: list[str]) -> list[dict[str, Any]]:
    return [
        *_strings("id"),
        {"name": "translation", "dtype": {"translation": {"languages": languages}}},
        *_strings("origin", "document"),
        {"name": "similarity", "dtype": "float64"},
        *_strings("review"),
    ]


def _strings(*names: str) -> list[dict[str, Any]]:
    return [{"name": name, "dtype": "string"} for name in names]


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    body = list(rows)
    return [f"## {title}", table(header, body)] if body else []
