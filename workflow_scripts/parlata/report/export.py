"""A model to share, whose card has the report's verdict, its scores and its sources' licences."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from parlata.config.base import BASELINE
from parlata.corpus.permissions import Permissions
from parlata.io.files import read_json, write_json
from parlata.io.markdown import escaped
from parlata.io.notes import Notes
from parlata.io.tables import read_header, read_table, write_table
from parlata.models.card import Judged, without_phrases, write_card
from parlata.models.phrases import PHRASES
from parlata.models.store.versions import link_or_copy
from parlata.models.vocabulary import RECORD
from parlata.models.withheld import withheld_files
from parlata.report.findings import about_scores
from parlata.report.score_tables import read_score_tables
from parlata.runtime.progress import tell


def export_model(
    model: Path,
    scores: Path,
    comparisons: Path,
    forgetting: Path,
    score_notes: list[Path],
    permissions: Path,
    tables: list[Path],
    mono: Path,
    beam: int,
    is_trial: bool,
    folder: Path,
) -> None:
    """The files are hard links, so that a large model takes its room once."""
    permitted = Permissions.read(permissions)
    withheld = withheld_files(model, permitted, tables, mono)
    left_out = shutil.ignore_patterns(".*", "README.md", RECORD, *withheld)
    shutil.copytree(model, folder, ignore=left_out, copy_function=link_or_copy)
    record = read_json(model / RECORD) | {"beam": beam}
    write_json(folder / RECORD, record)

    name = record["name"]
    if withheld:
        lacks = f"The export of {name} lacks {' and '.join(withheld)}, which would give withheld text away."
        tell(f"{lacks} {without_phrases(record)}" if PHRASES in withheld else lacks)
    for table in (scores, comparisons):  # So that a server can say how good the model is.
        header, shared = read_header(table), (BASELINE, name)
        rows = (row for row in read_table(table) if {row["model"], row.get("against", name)} <= {*shared})
        write_table(folder / table.name, header, ([row[key] for key in header] for row in rows))
    whole = [row for row in read_table(scores) if row["references"] == row["subset"] == "all"]
    table_of = itemgetter("test_set", "direction", "space")
    scored = {table_of(row) for row in whole if row["model"] == name}
    used = {count["source"] for stage in record["stages"] for count in stage["data"]}
    used |= {count["source"] for count in record.get("phrases", {}).get("monolingual", ())}
    judged = Judged(
        verdict=[*_verdict(name, scores, comparisons, forgetting, score_notes)],
        scores=[row for row in whole if row["model"] in (BASELINE, name) and table_of(row) in scored],
        licences={source: terms.licence for source, terms in permitted.sources.items() if source in used},
        is_trial=is_trial,
    )
    write_card(folder, record, judged)


def _verdict(
    name: str, scores: Path, comparisons: Path, forgetting: Path, notes: list[Path]
) -> Iterator[str]:
    """What the report opens with, as far as it concerns this model. `notes` has a file for each task."""
    tables = read_score_tables(scores, comparisons)
    tasks = dict(zip(dict.fromkeys(table.task for table in tables), notes, strict=True))
    own = [replace(table, own_models=[name] * (name in table.own_models)) for table in tables]
    sizes = {
        one.task: Notes.read([tasks[one.task]]).counts["lines"]["scored"] for one in own if one.own_models
    }
    forgotten = [row for row in read_table(forgetting) if row["model"] == name]
    for found in about_scores(own, forgotten, sizes):
        details = "".join(f"\n- {escaped(detail)}" for detail in found["details"])
        yield f"**{escaped(found['title'])}.**\n{details}"
