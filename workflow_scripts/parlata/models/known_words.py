"""The words of the training text. A small model's second guess is often a word where its first is not."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import regex

from parlata.files import read_json, write_json

_FILE = "words.json"
_WORD = regex.compile(r"[\p{L}\p{M}]+")


def save_words(folder: Path, texts: Mapping[str, Iterable[str]]) -> None:
    """`texts` are by language."""
    words = {code: {w for text in own for w in _WORD.findall(text.lower())} for code, own in texts.items()}
    write_json(folder / _FILE, {code: sorted(own) for code, own in words.items()})


class KnownWords:
    def __init__(self, folder: Path) -> None:
        self._words = {code: set(words) for code, words in read_json(folder / _FILE).items()}

    def unseen(self, text: str, language: str) -> int:
        """Names are not counted, for no list holds them."""
        known = self._words[language]
        return sum(word.islower() and word not in known for word in _WORD.findall(text))
