"""The report's account of the corpus: from pages to training pairs, with the reason for each loss."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parlata.corpus.permissions import Permissions
from parlata.io.files import read_json, read_lines, write_json
from parlata.io.notes import Notes
from parlata.io.tables import count_rows
from parlata.report.findings import finding
from parlata.report.page import write_page
from parlata.report.pairs import KEPT, Survey

# What a reader counts on the way to its pairs, in order. The page lists its other counts apart.
_STEPS = (
    "files",
    "rows",
    "texts",
    "pages",
    "article links",
    "sentences",
    "{} sentences",
    "sentences offered",
)
_GOES_ON = {KEPT, "read", "read by OCR", "paired", "aligned", "linked"}
_MANY_LEAKS = 0.05


def report_corpus(
    lang: str,
    types: dict[str, str],
    reading: list[Path],
    cleaning: list[Path],
    page_notes: list[Path],
    page_samples: list[Path],
    kept: list[Path],
    rejected: list[Path],
    train: list[Path],
    valid: list[Path],
    test: list[Path],
    removed: list[Path],
    split_notes: list[Path],
    test_set_notes: list[Path],
    mono_notes: list[Path],
    permissions: Path,
    correction_notes: list[Path],
    estimates: list[Path],
    omissions: list[str],
    encoder: str | None,
    logs: Path,
    templates: list[Path],
    summary: Path,
    page: Path,
) -> None:
    """A source's or a corpus's files are in a folder of its name. The whole report reuses `summary`."""
    cleaned = {a.parent.name: Survey(a, b) for a, b in zip(kept, rejected, strict=True)}
    guarded = {a.parent.name: Survey(a, b) for a, b in zip(train, removed, strict=True)}
    pages = {path.parent.name: read_json(path) for path in page_samples}
    sources = [
        _source(name, kind, Notes.read([path]), cleaned.get(name), list(guarded.values()))
        | {"pages": pages.get(name, [])}
        for (name, kind), path in zip(types.items(), reading, strict=True)
    ]
    corpora = [
        {
            "name": name,
            "sizes": {
                "training": survey.outcomes[KEPT],
                "validation": count_rows(held[0]),
                "test": count_rows(held[1]),
            },
            "removed": {reason: count for reason, count in survey.outcomes.most_common() if reason != KEPT},
            "samples": survey.samples(kept=False),
        }
        for (name, survey), *held in zip(guarded.items(), valid, test, strict=True)
    ]
    left_out = [
        *omissions,
        *(warning for path in (*reading, *cleaning) for warning in _warnings(path.parent.name, path)),
        *(warning for path in test_set_notes for warning in _warnings(f"test set {path.stem}", path)),
    ]
    losses = [warning for path in page_notes for warning in _warnings(path.parent.name, path)]
    splits = [warning for path in split_notes for warning in _warnings(path.parent.name, path)]
    corrections = Notes.read(correction_notes).warnings
    described = {
        "lang": lang,
        "encoder": encoder,
        "withheld": Permissions.read(permissions).withheld,
        "sources": sources,
        "corpora": corpora,
        "mono": _step("monolingual sentences", Notes.read(mono_notes).counts["sentences"]),
        "estimates": [line for path in estimates for line in read_lines(path)],
        "findings": [
            # One for each, because the run's summary gives only the first detail of a finding.
            *(x for said in corrections for x in finding("warning", "Corrections", "funnel", [said], True)),
            *finding("warning", "Left out, or read with trouble", "funnel", left_out, quotes=True),
            *finding("warning", "Documents that lost much of their text", "pages", losses, quotes=True),
            *finding("warning", "Heavy losses", "funnel", _heavy_losses(cleaned, guarded)),
            *finding("warning", "The held-out sets", "guard", splits),
        ],
    }
    write_json(summary, described)
    write_page(page, templates, logs, described)


def _source(
    name: str, kind: str, read: Notes, cleaned: Survey | None, guarded: list[Survey]
) -> dict[str, Any]:
    own = cleaned.languages[0] if cleaned else ""
    steps = [_step(things, read.counts.pop(things, Counter())) for things in (s.format(own) for s in _STEPS)]
    source: dict[str, Any] = {
        "name": name,
        "type": kind,
        "other_counts": {things: +n for things, n in read.counts.items() if +n},
    }
    if cleaned:
        fates = sum((survey.by_source[name] for survey in guarded), Counter[str]())
        fates["validation_or_test"] = cleaned.outcomes[KEPT] - fates.total()
        steps += [_step("pairs after cleaning", cleaned.outcomes), _step("training pairs", fates)]
        source |= {
            "languages": cleaned.languages,
            "histogram": cleaned.histogram(),
            "kept": cleaned.samples(kept=True),
            "rejected": cleaned.samples(kept=False),
        }
    return source | {"steps": [step for step in steps if step["total"]]}


def _step(things: str, outcomes: Counter[str]) -> dict[str, Any]:
    lost = {outcome: count for outcome, count in (+outcomes).most_common() if outcome not in _GOES_ON}
    total = (+outcomes).total()
    return {"things": things, "total": total, "kept": total - sum(lost.values()), "lost": lost}


def _heavy_losses(cleaned: dict[str, Survey], guarded: dict[str, Survey]) -> Iterator[str]:
    for name, survey in cleaned.items():
        step = _step("pairs", survey.outcomes)
        if 2 * step["kept"] < step["total"]:
            kept, total, reason = step["kept"], step["total"], next(iter(step["lost"]))
            yield f"{name}: cleaning kept {kept:,} of {total:,} pairs. The main reason is {reason}."
    for name, survey in guarded.items():
        if (leaks := survey.outcomes["leak"]) > _MANY_LEAKS * survey.outcomes.total():
            yield f"{name}: {leaks:,} pairs gave a held-out sentence away, and were kept out of training."


def _warnings(label: str, notes: Path) -> list[str]:
    return [f"{label}: {warning}" for warning in Notes.read([notes]).warnings]
