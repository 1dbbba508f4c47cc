"""The words of the training text. A small model's second guess is often a word where its first is not."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from parlata.io.files import read_json, write_json
from parlata.text.keys import LETTERS

WORDS_FILE = "words.json"


def lower_case_words(text: str) -> list[str]:
    """No list holds every name, and those of a private corpus should not go out with its model."""
    return [word for word in LETTERS.findall(text) if word.islower()]


def save_words(folder: Path, texts: Mapping[str, Iterable[str]]) -> None:
    """`texts` are by language."""
    words = {code: {word for text in own for word in lower_case_words(text)} for code, own in texts.items()}
    write_json(folder / WORDS_FILE, {code: sorted(own) for code, own in words.items()})


class KnownWords:
    def __init__(self, folder: Path) -> None:
        self._words = {code: set(words) for code, words in read_json(folder / WORDS_FILE).items()}

    def is_name(self, word: str, language: str) -> bool:
        """A guess, for a word whose capitals say nothing."""
        return word not in self._words.get(language, ())

    def unseen(self, text: str, language: str) -> int:
        return sum(word not in self._words[language] for word in lower_case_words(text))
