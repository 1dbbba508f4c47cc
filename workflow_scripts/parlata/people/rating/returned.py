"""Read returned rating sheets, with the keys in the store."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.people.rating.keys import COMMENT, FORMAT, KIND, SCALES, TRANSLATION, Key
from parlata.people.sheets.returned import Returned, Unclear, read_returned, refuse
from parlata.text.tidy import tidy

_OTHER_WORDS = {"y": "yes", "true": "yes", "p": "partly", "n": "no", "false": "no"}


@dataclass
class Round:
    """The answers to one key's sheets."""

    key: Key
    # By item and rater: each criterion's answer, and the comment.
    answers: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)

    def values(self, criterion: str) -> dict[str, dict[str, float]]:
        """By item and rater."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for (item, rater), answers in sorted(self.answers.items()):
            if criterion in answers:
                found[item][rater] = SCALES[criterion][answers[criterion]]
        return found


def read_rounds(folder: Path, sheets: Iterable[str], keys: Iterable[str], noted: Notes) -> list[Round]:
    """A sheet's rater is the one that it was made for, or the name of the subfolder that it is in."""
    paths = {name.split(".")[-2]: folder / "keys" / name for name in keys if name.endswith(".json")}
    rounds: dict[str, Round] = {}
    first_seen: dict[tuple[str, ...], str] = {}
    for name in sorted(sheets):
        path, mistakes = folder / "returned" / name, []
        for row in read_returned(path, KIND, FORMAT, list(SCALES)):
            digest, item, rater = [*row.id.split("-", 2), "", ""][:3]
            rater = tidy(Path(name).parent.name).casefold() or rater
            try:
                answers = _answers(row)
                noted.count("rows", "answered" if answers else "unanswered")
                if not answers:
                    continue
                if rater and item and digest not in paths:
                    raise ParlataError(
                        f"{path}, {row.place}: {folder / 'keys'} has no key *.{digest}.json for this row. "
                        "Copy it from the store that the sheet was made with."
                    )
                if digest in paths and digest not in rounds:
                    rounds[digest] = Round(Key.read(paths[digest]))
                _check_row(row, rounds[digest].key if digest in rounds else None, item)
                known = rounds[digest].answers.setdefault((item, rater), {})
                earlier = first_seen.setdefault((digest, item, rater), f"{name}, {row.place}")
                if any(known.get(criterion, answer) != answer for criterion, answer in answers.items()):
                    raise Unclear(
                        f"'{rater}' rated it differently in {earlier}. Remove an outdated sheet; "
                        "put another person's in a subfolder named after them."
                    )
                known |= answers | {COMMENT: row.cells.get(COMMENT, "")}
            except Unclear as mistake:
                mistakes.append(f"{row.place}: {mistake}")
        refuse(path, mistakes)
    return sorted(rounds.values(), key=lambda rated: rated.key.name)


def _answers(row: Returned) -> dict[str, str]:
    answers = {}
    for criterion, scale in SCALES.items():
        if cell := row.cells[criterion]:
            answers[criterion] = _answer(cell, scale, criterion)
    return answers


def _answer(cell: str, scale: Mapping[str, float], criterion: str) -> str:
    written = cell.casefold().replace(",", ".")
    whole, _, decimals = written.partition(".")
    answer = _OTHER_WORDS.get(whole, whole)
    if answer not in scale or decimals.strip("0"):
        raise Unclear(f"'{cell}' under '{criterion}' is none of {', '.join(scale)}.")
    return answer


def _check_row(row: Returned, key: Key | None, item: str) -> None:
    if key is None or item not in key.items:
        raise Unclear("its id was changed. Copy it from the sheet that was sent.")
    shown = row.cells.get(TRANSLATION)
    if (
        shown
        and shown != key.items[item].translation
        and any(shown == i.translation for i in key.items.values())
    ):
        raise Unclear("it has another row's translation. If only some columns were sorted, undo that.")
