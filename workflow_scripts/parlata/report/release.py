"""Write the corpora and the test translations for publication, less the text that may not be passed on."""

import csv
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

from pydantic import BaseModel

from parlata.evaluate.outside import read_outputs
from parlata.io.tables import Languages, read_pairs, read_table, read_versions, table_languages
from parlata.people.review.verdicts import REVIEW
from parlata.report.release_card import Contents, Terms, write_card
from parlata.runtime.progress import progress
from parlata.text.keys import folded

_DISTINCTIVE = 20  # Letters. Anyone may write a shorter text.


class Task(BaseModel):
    name: str
    drawn: bool
    direction: Languages
    table: Path
    outputs: dict[str, Path]


def write_release(
    lang: str,
    tables: list[Path],
    mono: Path,
    tasks: list[Task],
    task_files: list[Path],
    sources: dict[str, Terms],
    test_sets: dict[str, Terms],
    folder: Path,
) -> None:
    """`task_files` are the files that `tasks` name. A source that the config no longer has is withheld."""
    folder.mkdir()
    release = _Release(folder, Contents(lang, defaultdict(Terms, sources), test_sets))
    for table in tables:
        release.add_pairs(table)
    release.add_mono(mono)
    for task in tasks:
        release.add_translations(task)
    write_card(folder / "README.md", release.contents)
    if withheld := release.contents.withheld():
        print(f"{lang}: withheld, as not marked 'redistributable': {', '.join(withheld)}", file=sys.stderr)


class _Files(ExitStack):
    """Each file is made when its first line comes, so that none is empty."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._open: dict[str, TextIO] = {}
        self._rows: dict[str, Callable[[Sequence[Any]], None]] = {}

    def _file(self, name: str) -> TextIO:
        if name not in self._open:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._open[name] = self.enter_context(
                (self._folder / name).open("w", encoding="utf-8", newline="")
            )
        return self._open[name]

    def line(self, name: str, text: str) -> None:
        self._file(name).write(f"{text}\n")

    def record(self, name: str, record: dict[str, Any]) -> None:
        self.line(name, json.dumps(record, ensure_ascii=False))

    def row(self, name: str, header: Sequence[str], cells: Sequence[Any]) -> None:
        if name not in self._rows:
            self._rows[name] = csv.writer(self._file(name), lineterminator="\n").writerow
            self._rows[name](header)
        self._rows[name](cells)


class _Release:
    def __init__(self, folder: Path, contents: Contents) -> None:
        self._folder, self.contents = folder, contents
        self._withheld_texts: set[int] = set()

    def _admits(self, source: str, *texts: str) -> bool:
        allowed = self.contents.sources[source].redistributable
        if not allowed:
            self._withheld_texts.update(hash(key) for key in map(folded, texts) if len(key) >= _DISTINCTIVE)
        return allowed

    def add_pairs(self, table: Path) -> None:
        """In the CSV, `source` is the partner's text and `target` the language's own."""
        languages, part = table_languages(table), table.stem
        corpus = "-".join(languages)
        with _Files(self._folder / "corpus" / corpus) as files:
            for pair in progress(read_pairs(table), f"Releasing {corpus}", unit=" pairs"):
                origin, texts = pair.extra["source"], dict(zip(languages, pair.texts, strict=True))
                self.contents.pairs[corpus, origin][part] += 1
                if self._admits(origin, *pair.texts):
                    header = ("source", "target", "similarity", "article_title")
                    files.row(
                        f"{part}.csv", header, [pair.partner_text, pair.text, pair.score, pair.document]
                    )
                    about = {"origin": origin, "document": pair.document, "similarity": pair.score}
                    review = {REVIEW: pair.extra.get(REVIEW, "")}
                    files.record(f"{part}.jsonl", {"id": pair.id, "translation": texts, **about, **review})
                    for code, text in texts.items():
                        files.line(f"{part}.{code}.txt", text)

    def add_mono(self, mono: Path) -> None:
        with _Files(self._folder / "monolingual") as files:
            for row in progress(read_table(mono), "Releasing sentences", unit=" sentences"):
                origin, code, text = row["source"], row["language"], row["text"]
                self.contents.sentences[code, origin] += 1
                if self._admits(origin, text):
                    files.record(
                        f"{code}.jsonl", {"text": text, "origin": origin, "document": row["document"]}
                    )
                    files.line(f"{code}.txt", text)

    def add_translations(self, task: Task) -> None:
        """A translation gives its source away, so a withheld line takes all of its own along."""
        sources, references = (read_versions(task.table, code) for code in task.direction)
        outputs = [read_outputs(path, task.table, len(sources)) for path in task.outputs.values()]
        most = max(map(len, references))
        header = ["id", "source", "reference", *(f"reference_{n}" for n in range(2, most + 1))]
        header += [f"system_{name}" if name in header else name for name in task.outputs]
        name = f"{task.name}.{'-'.join(task.direction)}.csv"
        counts = self.contents.lines[name] = Counter()
        with _Files(self._folder / "translations") as files:
            for line, row in enumerate(read_table(task.table)):
                terms = (
                    self.contents.sources[row["source"]] if task.drawn else self.contents.test_sets[task.name]
                )
                counts["released" if terms.redistributable else "withheld"] += 1
                if terms.redistributable:
                    own = [sources[line][0], *references[line]]
                    written = [texts[line] for texts in outputs]
                    shown = ["" if self._recites(text, own) else text for text in written]
                    counts["blanked"] += sum(a != b for a, b in zip(written, shown, strict=True))
                    files.row(name, header, [line + 1, *own, *[""] * (most + 1 - len(own)), *shown])

    def _recites(self, output: str, own: list[str]) -> bool:
        """A model can answer with a sentence that it learnt by heart."""
        key = folded(output)
        return hash(key) in self._withheld_texts and key not in map(folded, own)
