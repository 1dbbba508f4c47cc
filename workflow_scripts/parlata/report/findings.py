"""What the user most needs to know, which the report opens with."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

from parlata.config.base import BASELINE
from parlata.evaluate import columns
from parlata.report.score_tables import Row, ScoreTable

Level = Literal["alert", "warning", "good"]
_FEW_LINES = 100
_MANY_DROPPED = 5


class Finding(TypedDict):
    level: Level
    title: str
    section: str  # Where the page has more.
    details: list[str]
    quotes: bool  # Whether the details may hold a source's words or titles.


def finding(
    level: Level, title: str, section: str, details: Iterable[str], quotes: bool = False
) -> list[Finding]:
    """Nothing, if there are no details."""
    listed = list(details)
    return (
        [Finding(level=level, title=title, section=section, details=listed, quotes=quotes)] if listed else []
    )


def about_scores(
    tables: list[ScoreTable], forgetting: list[Row], sizes: dict[tuple[str, str], int]
) -> list[Finding]:
    judged = [(table, model) for table in tables for model in table.own_models]
    folded = {table.task: table for table in tables if table.space == "folded" and table.is_whole}
    beaten = [(table, model) for table, model in judged if not table.beats_copying(model)]
    names = list(dict.fromkeys(model for _, model in beaten))
    who = f"{names[0]} does" if len(names) == 1 else f"{len(names)} systems do"
    beat = "clearly beat" if any(table.leads_copying(model) for table, model in beaten) else "beat"
    return [
        *finding(
            "alert",
            f"{who} not {beat} copying the source",
            "scores",
            (_against_copying(table, model, folded.get(table.task)) for table, model in beaten),
        ),
        *finding(
            "alert",
            "Output that is not a whole translation",
            "translations",
            (
                f"{model} on {t.label}: {'; '.join(faults)}."
                for t, model in judged
                if (faults := [*_faults(t, model)])
            ),
        ),
        *finding("warning", "Training made a model forget", "forgetting", _forgotten(forgetting)),
        *finding("warning", "Small test sets give wide intervals", "scores", _small(sizes)),
        *finding("good", "Better than copying, by a paired test", "scores", _best(tables)),
    ]


def _against_copying(table: ScoreTable, model: str, folded: ScoreTable | None) -> str:
    doubtful = [m for m in columns.CHRF_METRICS[::-1] if table.verdict(model, m) != columns.BETTER]
    metric = min(doubtful, key=lambda m: table.score(model, m) > table.score(BASELINE, m))
    said = f"{model} on {table.label}: {_versus(table, model, metric)}"
    if table.score(model, metric) > table.score(BASELINE, metric):
        said += ", a lead that may be chance"
    if folded and folded is not table and folded.verdict(model, metric) == columns.BETTER:
        said += f". With spelling folded it is ahead: {_versus(folded, model, metric)}"
    return f"{said}."


def _versus(table: ScoreTable, model: str, metric: str) -> str:
    return (
        f"{metric} {table.score(model, metric):.2f} against {table.score(BASELINE, metric):.2f} for copying"
    )


def _faults(table: ScoreTable, model: str) -> Iterator[str]:
    if row := table.cells.get((model, columns.RIGHT_LANGUAGE)):
        ceiling = float(dict(part.split(":") for part in row["signature"].split("|"))["references"])
        if (share := float(row["score"])) < 2 / 3 * ceiling:
            yield f"{share:.0f}% of its lines are in the right language ({ceiling:.0f}% of the references)"
    # The references are about as close to the source as copying scores.
    if (closeness := table.score(model, columns.SOURCE_CHRF)) > (100 + table.score(BASELINE, "chrF")) / 2:
        yield f"it stays close to the source (chrF {closeness:.0f})"
    if (dropped := table.score(model, columns.DROPPED)) >= _MANY_DROPPED:
        yield f"{dropped:.0f}% of its lines lose a sentence"


def _forgotten(forgetting: list[Row]) -> Iterator[str]:
    told = set()
    for row in forgetting:
        place = row["model"], row["test_set"], row["direction"]
        if row["metric"] == "chrF" and place not in told:
            told.add(place)
            if row["verdict"] == columns.WORSE:
                lost = -float(row["difference"])
                yield f"{place[0]} on {place[1]} {place[2]}: {lost:.2f} chrF below {row['against']}."


def _small(sizes: dict[tuple[str, str], int]) -> Iterator[str]:
    for (name, direction), size in sizes.items():
        source, target = direction.split("-")
        if size < _FEW_LINES and source < target:
            too_few = ", too few for a paired test" if size < columns.FEWEST_LINES else ""
            yield f"{name} ({source}, {target}) has {size} lines{too_few}."


def _best(tables: list[ScoreTable]) -> Iterator[str]:
    for table in tables:
        if ahead := [(table.score(m, "chrF++"), m) for m in table.own_models if table.beats_copying(m)]:
            _, best = max(ahead)
            others = f" It is the highest of {len(ahead)} that beat it." if ahead[1:] else ""
            yield f"{best} on {table.label}: {_versus(table, best, 'chrF++')}.{others}"
