"""Export blind, shuffled sheets on which speakers rate translations."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.evaluate.columns import ALL, RAW
from parlata.evaluate.outside import read_outputs
from parlata.io.files import short_digest
from parlata.io.tables import Languages, read_sources, read_table, write_table
from parlata.people.rating.keys import (
    COMMENT,
    FORMAT,
    KIND,
    REFERENCE,
    SCALES,
    SOURCE,
    TRANSLATION,
    Item,
    Key,
)
from parlata.people.sheets import ID
from parlata.people.sheets.outgoing import LONGEST_TEXT, Column, numbered, write_sheet
from parlata.text.languages import language
from parlata.text.tidy import tidy

_COLUMNS = (
    Column(ID, 14, "aside"),
    Column(SOURCE, 52),
    Column(TRANSLATION, 52),
    *(Column(criterion, 12, "answer", tuple(scale)[::-1]) for criterion, scale in SCALES.items()),
    Column(COMMENT, 24, "answer"),
)
_GUIDE = """
How to rate
Each row has a text in {source} and a translation that should be in {target}. Judge each row on its own.
adequacy: how much of the meaning does it carry? 5 all, 4 most, 3 about half, 2 little, 1 none.
fluency: how well does it read as {target}? 5 flawless, 4 good, 3 awkward, 2 broken, 1 not {target} at all.
language: is this {target}? yes, partly or no. Any spelling and any local variety counts as yes.
The translations of a text are in random order. Please rate all of them before you go on to the next text.
Work alone. You may sort and delete whole rows, and leave rows empty. Leave the "id" column as it is.
Save the file as XLSX and send it back.
"""


def export_rating(
    name: str,
    table: Path,
    direction: Languages,
    systems: list[str],
    translations: list[Path],
    scores: Path,
    sentence_scores: Path,
    size: int,
    raters: list[str],
    folder: Path,
    listing: Path,
) -> None:
    """The copied source and the reference are rated too, as a floor and a ceiling."""
    sources = read_sources(table, direction)
    outputs = {BASELINE: sources, REFERENCE: read_sources(table, direction[::-1])}
    for system, path in zip(systems, translations, strict=True):
        outputs[system] = read_outputs(path, table, len(sources))
    items = _items(sources, outputs, size)
    _add_metrics(items, sentence_scores)
    contents = (f"{id} {sorted(item.systems)}" for id, item in items.items())
    digest = short_digest(name, *direction, *contents)[:8]
    key = Key(
        name=numbered(folder / "keys", f"{name}.{'-'.join(direction)}", digest),
        test_set=name,
        direction="-".join(direction),
        items=items,
        system_metrics=_system_metrics(scores),
    )
    key.save(folder / "keys" / f"{key.name}.json")

    source, target = (language(code).names[0] for code in direction)
    sheets = {rater: folder / "outgoing" / f"{key.name}.{rater}.xlsx" for rater in raters}
    unanswered = [""] * (len(SCALES) + 1)
    for rater, path in sheets.items():
        rows = (
            [f"{KIND}{FORMAT}-{digest}-{id}-{rater}", item.source, item.translation, *unanswered]
            for id, item in _shuffled(items, rater)
        )
        write_sheet(path, _COLUMNS, rows, _GUIDE.format(source=source, target=target))
    (folder / "returned").mkdir(exist_ok=True)
    write_table(listing, ["sheet", "rows"], ([str(path), str(len(items))] for path in sheets.values()))


def _items(sources: list[str], outputs: Mapping[str, list[str]], size: int) -> dict[str, Item]:
    """The sample depends on the sources alone, so that later rounds rate the same sentences."""
    lines = {source: line for line, source in enumerate(sources)}
    items: dict[str, Item] = {}
    for source in sorted(lines, key=short_digest)[:size]:
        for system, texts in outputs.items():
            translation = tidy(texts[lines[source]])[:LONGEST_TEXT]
            item = Item(line=lines[source] + 1, source=source, translation=translation, systems=[])
            items.setdefault(short_digest(source, translation)[:12], item).systems.append(system)
    return dict(sorted(items.items()))


def _shuffled(items: Mapping[str, Item], rater: str) -> list[tuple[str, Item]]:
    """A text's translations stay together, so that it is read once. No system's name enters the order."""
    return sorted(
        items.items(), key=lambda entry: (short_digest(rater, entry[1].source), short_digest(rater, entry[0]))
    )


def _add_metrics(items: Mapping[str, Item], sentence_scores: Path) -> None:
    by_output = {(system, item.line): item for item in items.values() for system in item.systems}
    for row in read_table(sentence_scores):
        if item := by_output.get((row["model"], int(row["line"]))):
            item.metrics.setdefault(row["metric"], float(row["score"]))


def _system_metrics(scores: Path) -> dict[str, dict[str, float]]:
    """Named as the sentence scores are."""
    suffixes = {RAW: "", "folded": "_folded"}
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for row in read_table(scores):
        if row["space"] in suffixes and row["references"] == row["subset"] == ALL:
            found[row["metric"] + suffixes[row["space"]]][row["model"]] = float(row["score"])
    return found
