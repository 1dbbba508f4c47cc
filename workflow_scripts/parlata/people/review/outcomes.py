"""Follow each verdict into the corpus, and tell of those that did not have their way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from parlata.io.files import write_lines
from parlata.io.notes import Notes
from parlata.io.tables import read_pairs, read_table, table_languages, write_table
from parlata.people.review import suggestions
from parlata.people.review.matching import Verdicts
from parlata.people.review.sample import estimates
from parlata.people.review.verdicts import (
    BETWEEN_PLACES,
    NAMED_IN,
    REJECTED,
    REVIEWER,
    TABLE,
    Verdict,
    all_verdicts,
    read_verdicts,
)
from parlata.runtime.progress import progress

_TRAINED, _HELD_OUT, _MONOLINGUAL = "train", "held_out", "monolingual"
_FROZEN, _OVERRULED, _NO_MATCH = "frozen", "overruled", "no match"
_MOST_NAMED = 3


def check_corrections(
    corrections: Path,
    reading: Path,
    rejected: list[Path],
    kept: list[Path],
    train: list[Path],
    removed: list[Path],
    mono_removed: Path,
    frozen: list[Path],
    outcomes: Path,
    estimated: Path,
    notes: Path,
) -> None:
    """`notes` opens with the warnings of `reading` the table."""
    verdicts = {v.sheet: v for v in all_verdicts(corrections) if v.source != suggestions.SOURCE}
    fates: dict[str, dict[str, str]] = defaultdict(dict)  # By the verdict's place, then by pair.
    # Each table knows more of its pairs than those before it.
    stages = ((rejected, ""), (kept, _HELD_OUT), (removed, ""), (train, _TRAINED), ([mono_removed], ""))
    for tables, fate in stages:
        for row in (x for table in tables for x in progress(read_table(table), "Following corrections")):
            for place in filter(None, row.get(NAMED_IN, "").split(BETWEEN_PLACES)):
                if pair := row.get("id"):
                    fates[place][pair] = _fate(verdicts[place], row, fate or row["reason"])
                else:
                    fates[place][row["text"]] = _MONOLINGUAL
    ends = {place: Counter(fates[place].values()) or Counter([_NO_MATCH]) for place in verdicts}
    for place in (place for table in frozen for place in _against_frozen(table, corrections)):
        ends[place] = Counter([_FROZEN])

    rows = ([v.sheet, v.verdict, _listed(ends[v.sheet]), *v.judged] for v in verdicts.values())
    write_table(outcomes, ["row", "verdict", "outcome", "text", "partner_text"], rows)
    write_lines(estimated, map(str, estimates(verdicts.values())))
    troubles = defaultdict(list)
    for place, verdict in verdicts.items():
        if trouble := _trouble(verdict, ends[place]):
            troubles[trouble].append(place)
    noted = Notes.read([reading])
    for (what, advice), places in troubles.items():
        more = [f"and {len(places) - _MOST_NAMED:,} more in outcomes.tsv"] if places[_MOST_NAMED:] else []
        noted.warnings.append(f"{what}: {'; '.join([*places[:_MOST_NAMED], *more])}. {advice}".strip())
    noted.write(notes)


def _fate(verdict: Verdict, row: dict[str, str], fate: str) -> str:
    is_dropped = fate in (REVIEWER, TABLE)
    fixes = zip((verdict.language, verdict.partner), verdict.fixes, strict=True)
    is_fixed = all(fix in row[code] for code, fix in fixes if fix)
    return fate if is_dropped == (verdict.verdict == REJECTED) and is_fixed else _OVERRULED


def _against_frozen(table: Path, corrections: Path) -> Iterator[str]:
    """The places of the verdicts that would drop or change a pair of this frozen set."""
    languages = table_languages(table)
    verdicts = Verdicts(read_verdicts(corrections, languages), languages)
    for pair in read_pairs(table):
        texts = pair.texts
        if verdicts.apply(pair).objection or pair.texts != texts:
            yield from pair.extra[NAMED_IN].split(BETWEEN_PLACES)


def _listed(ends: Counter[str]) -> str:
    return ", ".join(end if count == 1 else f"{end} ({count})" for end, count in ends.most_common())


def _trouble(verdict: Verdict, ends: Counter[str]) -> tuple[str, str] | None:
    """What the user must hear of a verdict, and what to do about it."""
    if _FROZEN in ends:
        advice = "To draw new sets from the corrected pairs, raise split.version."
        return "Fixed or dropped, but the frozen sets stay as they were", advice
    if _OVERRULED in ends:
        return "Overruled by another row of the table of corrections", ""
    if verdict.by == REVIEWER:  # Many of a sheet's pairs are held out, or lost by a better alignment.
        is_lost = _NO_MATCH in ends and verdict.verdict != REJECTED
        return ("Reviewed, but no longer in the sources", "") if is_lost else None
    if _NO_MATCH in ends:
        return "No pair has these texts", "`parlata why TEXT` finds a pair and gives its row."
    if verdict.verdict == REJECTED or ends.keys() & {_TRAINED, _HELD_OUT, _MONOLINGUAL, "duplicate"}:
        return None
    if ends.keys() & {"leak", "held_out_document"}:
        return "Kept or fixed, but the leakage guard keeps them out of training", ""
    return f"Still rejected as {_listed(ends)}", "A row passes the filters if it gives both texts."
