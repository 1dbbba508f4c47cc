"""A language's whole report: the corpus, then its models and scores."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from parlata.io.files import read_json, read_lines, write_json
from parlata.io.notes import Notes
from parlata.io.tables import read_header, read_sources, read_table, read_versions
from parlata.models.decoder import Decoder
from parlata.models.vocabulary import Vocabulary
from parlata.report.findings import about_scores, finding
from parlata.report.page import write_page
from parlata.report.predecessors import history, restorations, setbacks
from parlata.report.public import without_text
from parlata.report.score_tables import read_score_tables

_SHOWN_LINES, _SHOWN_CHARACTERS = 8, 12


def report_language(
    summary: Path,
    score_tables: list[Path],
    test_sets: list[Path],
    sentences: list[Path],
    score_notes: list[Path],
    compared: list[list[str]],
    translations: list[Path],
    models: list[Path],
    ratings: list[Path],
    error_metrics: list[str],
    omissions: list[str],
    max_steps: int | None,
    logs: Path,
    templates: list[Path],
    page: Path,
    public_page: Path,
    warned: Path,
    store: Path | None = None,
) -> None:
    """From `test_sets` to `compared`, each list has an item for each test set and direction."""
    tables, forgetting = [], []
    if score_tables:
        scores, comparisons, seeds, forgotten = score_tables
        tables = read_score_tables(scores, comparisons, seeds, error_metrics)
        forgetting = list(read_table(forgotten))

    tasks, sizes, warnings, files = [], {}, [], iter(translations)
    folders = {folder.name: folder for folder in models}
    unread: list[str] = []
    for task, test_set, by_line, notes, systems in zip(
        dict.fromkeys(table.task for table in tables),
        test_sets,
        sentences,
        score_notes,
        compared,
        strict=True,
    ):
        noted = Notes.read([notes])
        sizes[task] = noted.counts["lines"]["scored"]
        warnings += [f"{' '.join(task)}: {warning}" for warning in noted.warnings]
        outputs = dict(zip(systems, islice(files, len(systems)), strict=True))
        unread += _unread(test_set, task, [folders[system] for system in systems if system in folders])
        tasks.append(
            {
                "key": task,
                "size": sizes[task],
                "tables": [table for table in tables if table.task == task],
                "lines": _side_by_side(test_set, task[1], outputs, by_line),
            }
        )

    corpus = read_json(summary)
    trial = (
        [f"max_steps ends every training stage after {max_steps:,} updates."] if max_steps and models else []
    )
    histories = {folder.name: history(folder, store, tables) for folder in models if store}
    restored = list(restorations(models, store)) if store else []
    findings = [
        *about_scores(tables, forgetting, sizes),
        *finding("alert", "This was a trial run", "models", trial),
        *corpus["findings"],
        *finding("warning", "Read the scores with care", "scores", [*restored, *warnings, *omissions]),
        *finding("warning", "An earlier model was better", "models", setbacks(histories)),
        *finding("warning", "Characters of a test set that a model cannot read", "models", unread),
    ]
    described = {
        "findings": findings,
        "tasks": tasks,
        "forgetting": forgetting,
        "models": [
            read_json(folder / "training.json") | {"name": folder.name, "history": histories.get(folder.name)}
            for folder in models
        ],
        "ratings": {
            path.stem: (read_header(path), list(read_table(path)))
            for path in ratings
            if path.suffix == ".tsv"
        },
    }
    write_json(warned, {"findings": findings})
    write_page(page, templates, logs, corpus | described)
    write_page(public_page, templates, logs, without_text(corpus | described))


def _unread(test_set: Path, task: tuple[str, str], models: list[Path]) -> Iterator[str]:
    source, target = task[1].split("-")
    for folder in models:
        # A vocabulary tells without the weights, which may be large.
        reader = Vocabulary.of_folder(folder) if (folder / "tokenizer.json").exists() else Decoder(folder, 1)
        if lacking := reader.lacking(read_sources(test_set, (source, target)), source):
            listed = " ".join(character for character, _ in lacking.most_common(_SHOWN_CHARACTERS))
            yield f"{folder.name} on {' '.join(task)}: {lacking.total():,} ({listed})."


def _side_by_side(
    test_set: Path, direction: str, outputs: dict[str, Path], sentences: Path
) -> list[dict[str, Any]]:
    """Evenly spaced lines, so that none is picked for its score."""
    sources, references = (read_versions(test_set, code) for code in direction.split("-"))
    texts = {system: list(read_lines(path)) for system, path in outputs.items()}
    shown = sorted({len(sources) * step // _SHOWN_LINES for step in range(_SHOWN_LINES)}) if outputs else []
    scores: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    for row in read_table(sentences):
        if (line := int(row["line"]) - 1) in shown:
            scores[line, row["model"]][row["metric"]] = float(row["score"])
    return [
        {
            "number": line + 1,
            "source": sources[line][0],
            "references": references[line],
            "outputs": [(system, lines[line], scores[line, system]) for system, lines in texts.items()],
        }
        for line in shown
    ]
