"""Lemma source factors: each piece of a word also carries the word's lemma."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.models.lexicon import read_lemmas
from parlata.text.keys import LETTERS, folded

_FILE = "lemmas.json"


class Lemmas:
    """Lemma 0 is that of every other word, and of other languages."""

    def __init__(self, language: str, by_form: dict[str, str]) -> None:
        self._saved = {"language": language, "by_form": by_form}
        self._language = language
        numbers = {lemma: number for number, lemma in enumerate(sorted({*by_form.values()}), start=1)}
        self._by_form = {form: numbers[lemma] for form, lemma in by_form.items()}
        self.count = len(numbers) + 1

    @classmethod
    def of_table(cls, path: Path, language: str, texts: Iterable[str]) -> Self:
        """Only lemmas that occur in `texts`: any other's embedding would stay random."""
        by_form = {folded(form): lemma for form, lemma in read_lemmas(path).items()}
        seen = {by_form.get(folded(word)) for text in texts for word in LETTERS.findall(text)}
        kept = {form: lemma for form, lemma in by_form.items() if lemma in seen}
        if not kept:
            raise ParlataError(f"No form in {path} occurs in the {language} training text.")
        return cls(language, kept)

    @classmethod
    def of_folder(cls, folder: Path) -> Self | None:
        return cls(**read_json(folder / _FILE)) if (folder / _FILE).exists() else None

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, self._saved)

    def of_pieces(self, text: str, language: str, offsets: list[tuple[int, int]]) -> list[int]:
        by_character = [0] * len(text)
        for word in LETTERS.finditer(text) if language == self._language else ():
            by_character[word.start() : word.end()] = [self._by_form.get(folded(word[0]), 0)] * len(word[0])
        return [by_character[end - 1] for _, end in offsets]
