"""Translations that readers suggest. Anyone may have written one, so only a reviewer can let it in."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from threading import Lock
from typing import Literal

from pydantic import BaseModel, ValidationError

from parlata.errors import ParlataError
from parlata.io.files import write_lines, written_aside
from parlata.io.tables import Languages, Pair, read_table
from parlata.people.review.verdicts import FIXED, REJECTED, REVIEW, earlier_column, read_verdicts
from parlata.text.sentences import join_sentences, split_sentences
from parlata.text.tidy import tidy

FOLDER = "suggestions"  # In the language's folder in the store.
SOURCE = "(suggestions)"  # No source of a config can have this name.
MOST_KEPT = 20_000


class BoxIsFull(Exception):
    pass


class Suggestion(BaseModel):
    """A file of its own, so that several servers can add to a folder and a person can take one out."""

    format: Literal[1] = 1
    source: str
    target: str
    text: str
    translation: str
    model: str
    day: date

    def pairs(self, languages: Languages) -> list[Pair]:
        """A pair for each sentence, if both texts have as many. Its location names the reader's side."""
        texts = {self.source: self.text, self.target: self.translation}
        sides = [
            [one for line in texts[code].split("\n") for one in split_sentences(tidy(line), code)]
            for code in languages
        ]
        if len(sides[0]) != len(sides[1]):
            sides = [[join_sentences(side)] for side in sides]
        place = f"{self.day}, into {self.target}"
        return [Pair(text, partner_text, SOURCE, place) for text, partner_text in zip(*sides, strict=True)]


class SuggestionBox:
    def __init__(self, folder: Path, model: str) -> None:
        self.folder, self._model, self._lock = folder, model, Lock()
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, direction: Languages, text: str, translation: str) -> None:
        """Nothing is kept about the reader, and a suggestion that is there stays as it is."""
        text, translation = ("\n".join(filter(None, map(tidy, x.splitlines()))) for x in (text, translation))
        if not (text and translation):
            raise ParlataError("A suggestion needs both a text and its translation.")
        source, target = direction
        suggestion = Suggestion(
            source=source,
            target=target,
            text=text,
            translation=translation,
            model=self._model,
            day=date.today(),
        )
        path = self.folder / f"{source}-{target}.{Pair(text, translation).id}.json"
        with self._lock:
            if path.exists():
                return
            if len(files_of(self.folder)) >= MOST_KEPT:
                raise BoxIsFull(f"The server holds {MOST_KEPT:,} suggestions, which is the limit.")
            with written_aside(path) as aside:
                write_lines(aside, [suggestion.model_dump_json(indent=2)])


def files_of(folder: str | Path) -> list[str]:
    return sorted(path.name for path in Path(folder).glob("[!.]*.json"))


def read_suggestion(path: Path) -> Suggestion:
    try:
        return Suggestion.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise ParlataError(
            f"{path} is damaged, or a later release wrote it: {error.errors()[0]['msg']}. Take it out."
        ) from error


def approved(corrections: Path | None, languages: Languages) -> Iterator[Pair]:
    """The suggestions that a reviewer accepted or fixed. The returned sheets hold all that is needed."""
    for verdict in read_verdicts(corrections, languages):
        if verdict.source == SOURCE and verdict.verdict != REJECTED:
            earlier = zip(map(earlier_column, languages), verdict.judged, strict=True)
            extra = {REVIEW: verdict.verdict, **dict(earlier if verdict.verdict == FIXED else ())}
            yield Pair(*verdict.wanted, verdict.document, verdict.location, extra=extra)


def any_approved(corrections: Path) -> bool:
    return any(row["source"] == SOURCE and row["verdict"] != REJECTED for row in read_table(corrections))
