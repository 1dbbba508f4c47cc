"""Read returned review sheets into one table of verdicts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import Pair, write_table
from parlata.people.review.verdicts import ACCEPTED, CAUTION, FIXED, REJECTED, REVIEWER, Verdict
from parlata.people.sheets.returned import Returned, Unclear, read_returned, refuse
from parlata.text.tidy import tidy

KIND, FORMAT = "review", 1
ACCEPT, REJECT, COMMENT, DRAWN = "accept", "reject", "comment", "drawn from"
# Words that open the heading of a language's column, which ends with its code in brackets.
FIX, SENT = "fix", "as sent in"
_HEADING = re.compile(rf"(?:({FIX}|{SENT}|context in) )?.*\((\w+)\)")
_MARKED = {"x", "×", "✓", "✔", "1", "1.0", "true", "y", "yes", "ok", "v", "+"}
_UNMARKED = {"", "-", "0", "0.0", "false", "n", "no"}


def read_reviews(folder: Path, sheets: dict[str, str], reviews: Path, notes: Path) -> None:
    """Of verdicts on one pair the most cautious wins, and of two fixes the later by file name."""
    noted = Notes()
    by_pair: dict[str, list[Verdict]] = defaultdict(list)
    for name in sorted(sheets):
        for verdict in _sheet(folder, name, noted):
            by_pair[verdict.id].append(verdict)
    settled, disputed = [], []
    for _, verdicts in sorted(by_pair.items()):
        *others, winner = sorted(verdicts, key=lambda verdict: CAUTION.index(verdict.verdict))
        against = [v.sheet for v in others if {v.verdict, *v.wanted} != {winner.verdict, *winner.wanted}]
        disputed += [f"{winner.sheet} overrules {'; '.join(against)}"] if against else []
        settled.append(winner._replace(drawn=max(verdict.drawn for verdict in verdicts)))
        noted.count("pairs", winner.verdict)
    if disputed:
        noted.warnings.append(
            f"{len(disputed)} reviewed pairs have conflicting verdicts. The first: {disputed[0]}."
        )
    write_table(reviews, Verdict._fields, settled)
    noted.write(notes)


def _sheet(folder: Path, name: str, noted: Notes) -> Iterator[Verdict]:
    rows = read_returned(folder / name, KIND, FORMAT, (ACCEPT, REJECT))
    sent = {text for row in rows for text in _texts(row, SENT).values()}
    mistakes = []
    for row in rows:
        if not len(_texts(row, None)) == len(_texts(row, FIX)) == 2:
            raise ParlataError(
                f"{folder / name} has lost a text or '{FIX}' column, or the language code in its heading."
            )
        try:
            verdict = _verdict(row, tidy(f"{name}, {row.place}"), sent)
        except Unclear as mistake:
            mistakes.append(f"{row.place}: {mistake}")
            continue
        noted.count("rows", "answered" if verdict else "unanswered")
        if not verdict and (comment := row.cells.get(COMMENT)):
            noted.warnings.append(f"{name}, {row.place} has a comment and no verdict: {comment}")
        if verdict:
            yield verdict
    refuse(folder / name, mistakes)


def _texts(row: Returned, role: str | None) -> dict[str, str]:
    """The cells with this role, by language."""
    headings = ((_HEADING.fullmatch(heading), cell) for heading, cell in row.cells.items())
    return {found[2]: cell for found, cell in headings if found and found[1] == role}


def _is_marked(row: Returned, heading: str) -> bool:
    mark = row.cells[heading].casefold()
    if mark not in _MARKED | _UNMARKED | {heading}:
        raise Unclear(f"'{row.cells[heading]}' under '{heading}' is no mark. Write x, or nothing.")
    return mark not in _UNMARKED


def _verdict(row: Returned, sheet: str, all_sent: set[str]) -> Verdict | None:
    shown, sent, fixes = (_texts(row, role) for role in (None, SENT, FIX))
    accepts, rejects = _is_marked(row, ACCEPT), _is_marked(row, REJECT)
    edits = {code: text for code, text in shown.items() if text and text != (sent.get(code) or text)}
    if not (accepts or rejects or edits or any(fixes.values())):
        return None
    if rejects and (accepts or any(fixes.values())):
        raise Unclear(f"it is both rejected and {'accepted' if accepts else 'fixed'}. Clear one of the two.")

    # The id is a digest of the two texts, so it tells which copy of them is still as it was sent.
    language, partner = shown
    copies = (Pair(texts.get(language, ""), texts.get(partner, "")) for texts in (sent, shown))
    judged = next((pair for pair in copies if pair.id == row.id), None)
    if judged is None:
        raise Unclear("its id does not go with its texts. Copy the row from the sheet that was sent.")
    fixed = []
    for code, text in zip(shown, judged.texts, strict=True):
        if shown[code] and shown[code] != text and shown[code] in all_sent:
            raise Unclear(
                f"it has another row's text. If only some columns were sorted, undo that; "
                f"if this is a fix, write it under '{FIX}' and put the old text back."
            )
        wanted = fixes.get(code) or shown[code]
        fixed.append("" if rejects or wanted == text else wanted)
    verdict = REJECTED if rejects else FIXED if any(fixed) else ACCEPTED
    source, document, location, comment, drawn = (
        row.cells.get(heading, "") for heading in ("source", "document", "location", COMMENT, DRAWN)
    )
    about = [row.id, verdict, source, document, location, *shown]
    return Verdict._make([*about, *judged.texts, *fixed, comment, sheet, REVIEWER, drawn])
