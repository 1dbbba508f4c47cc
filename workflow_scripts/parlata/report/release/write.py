"""Write the corpora and the test translations for publication, less the text that may not be passed on."""

import shutil
from collections import Counter
from pathlib import Path

from pydantic import BaseModel

from parlata.corpus.permissions import DISTINCTIVE, Permissions
from parlata.evaluate.outside import read_outputs
from parlata.io.tables import Languages, read_pairs, read_table, read_versions, table_languages
from parlata.people.review.verdicts import REVIEW
from parlata.report.release.card import Contents, write_card
from parlata.report.release.files import Files
from parlata.runtime.progress import progress, tell
from parlata.text.keys import folded

_CSV_COLUMNS = ("source", "target", "similarity", "article_title")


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
    permissions: Path,
    report: Path,
    folder: Path,
) -> None:
    """`task_files` are the files that `tasks` name. `report` is the page that quotes no text."""
    folder.mkdir()
    release = _Release(folder, Contents(lang, Permissions.read(permissions)))
    for table in tables:
        release.add_pairs(table)
    release.add_mono(mono)
    for task in tasks:
        release.add_translations(task)
    shutil.copyfile(report, folder / "report.html")
    write_card(folder / "README.md", release.contents)
    if withheld := release.contents.permissions.withheld:
        is_empty = not any(path.is_dir() for path in folder.iterdir())
        opening = f"{lang}: the release has no text. It is all withheld" if is_empty else f"{lang}: withheld"
        tell(f"{opening}, as not marked 'redistributable': {', '.join(withheld)}")


class _Release:
    def __init__(self, folder: Path, contents: Contents) -> None:
        self._folder, self.contents, self._permissions = folder, contents, contents.permissions
        self._withheld_texts: set[int] = set()

    def add_pairs(self, table: Path) -> None:
        """In the CSV, `source` is the partner's text and `target` the language's own."""
        languages, part = table_languages(table), table.stem
        corpus = "-".join(languages)
        with Files(self._folder / "corpus" / corpus) as files:
            for pair in progress(read_pairs(table), f"Releasing {corpus}", unit=" pairs"):
                origin = self._permissions.origin(pair)
                source = origin.source if origin else pair.extra["source"]
                self.contents.pairs[corpus, source, bool(origin)][part] += 1
                if not origin:
                    self._withhold(*pair.texts)
                    continue
                texts = dict(zip(languages, pair.texts, strict=True))
                about = {"origin": source, "document": origin.document}
                score = pair.score if source == pair.extra["source"] else None
                judged = {"similarity": score, REVIEW: pair.extra.get(REVIEW, "")}
                files.row(f"{part}.csv", _CSV_COLUMNS, [pair.partner_text, pair.text, score, origin.document])
                files.record(f"{part}.jsonl", {"id": pair.id, "translation": texts, **about, **judged})
                files.unit(f"{part}.tmx", pair.id, texts, about)
                for code, text in texts.items():
                    files.line(f"{part}.{code}.txt", text)

    def add_mono(self, mono: Path) -> None:
        with Files(self._folder / "monolingual") as files:
            for row in progress(read_table(mono), "Releasing sentences", unit=" sentences"):
                source, code, text = row["source"], row["language"], row["text"]
                self.contents.sentences[code, source] += 1
                if self._permissions.permits(source):
                    files.record(
                        f"{code}.jsonl", {"text": text, "origin": source, "document": row["document"]}
                    )
                    files.line(f"{code}.txt", text)
                else:
                    self._withhold(text)

    def add_translations(self, task: Task) -> None:
        """A translation gives its source away, so a withheld line takes all of its own along."""
        sources, references = (read_versions(task.table, code) for code in task.direction)
        outputs = [read_outputs(path, task.table, len(sources)) for path in task.outputs.values()]
        most = max(map(len, references))
        header = ["id", "source", "reference", *(f"reference_{n}" for n in range(2, most + 1))]
        header += [f"system_{name}" if name in header else name for name in task.outputs]
        name = f"{task.name}.{'-'.join(task.direction)}"
        counts = self.contents.lines[name] = Counter()
        with Files(self._folder / "translations") as files:
            for line, pair in enumerate(read_pairs(task.table)):
                is_permitted = (
                    self._permissions.origin(pair)
                    if task.drawn
                    else self._permissions.test_sets[task.name].redistributable
                )
                counts["released" if is_permitted else "withheld"] += 1
                if is_permitted:
                    own = [sources[line][0], *references[line]]
                    written = [texts[line] for texts in outputs]
                    shown = ["" if self._recites(text, own) else text for text in written]
                    counts["blanked"] += sum(a != b for a, b in zip(written, shown, strict=True))
                    cells = [line + 1, *own, *[""] * (most + 1 - len(own)), *shown]
                    files.row(f"{name}.csv", header, cells)
                    files.record(f"{name}.jsonl", dict(zip(header, cells, strict=True)))

    def _withhold(self, *texts: str) -> None:
        self._withheld_texts.update(hash(key) for key in map(folded, texts) if len(key) >= DISTINCTIVE)

    def _recites(self, output: str, own: list[str]) -> bool:
        """A model can answer with a sentence that it learnt by heart."""
        key = folded(output)
        return hash(key) in self._withheld_texts and key not in map(folded, own)
