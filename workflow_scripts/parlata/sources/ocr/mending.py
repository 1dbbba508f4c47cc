"""Choose among OCR's readings of a word, with the words that the document and the entry know.

Only a letter of which OCR was unsure can change, and only into another reading of its ink. Each language has
its own words. A variety is therefore never corrected into its neighbour.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import prod

from parlata.sources.ocr import DOT_BELOW
from parlata.sources.pdf.page import Line, Word, text_of
from parlata.text.words import split_words

_BEAM = 16
_UNSEEN = 0.05  # The count given to a word that nothing vouches for.
_MOST_VOUCHING = 3  # A common word must not swallow its rarer twin, as "di" would "dî".
# The network learned mostly from text without accents, and underrates those that this language uses.
_USED_ACCENT, _UNUSED_ACCENT = 6.0, 0.08


def mend_lines(lines: Sequence[Line], known_texts: Iterable[str]) -> None:
    """One language's lines, in place. Words from a text layer vouch for others, and are left alone."""
    words = [word for line in lines for word in line.words]
    if not any(word.readings for word in words):
        return
    known = Counter(key for text in known_texts for key in _keys(text))
    known.update(key for word in filter(_is_sure, words) for key in _keys(word.text))
    accents = _used_accents(Counter("".join([*known, *(word.text.lower() for word in words)])))
    for word in (word for word in words if word.readings):
        own = Counter(_keys(word.text) if _is_sure(word) else ())
        weights = {}
        for text, chance in _readings(word):
            vouching = min((known[key] - own[key] for key in _keys(text)), default=0)
            habit = [accents.get(letter, _UNUSED_ACCENT) for letter in text.lower() if _accent(letter)]
            if vouching:
                weights[text] = chance * min(vouching, _MOST_VOUCHING) * prod(max(1, x) for x in habit)
            else:
                weights[text] = chance * _UNSEEN * prod(habit)
        word.text = max(weights, key=weights.__getitem__)
        word.doubtful &= not all(known[key] > own[key] for key in _keys(word.text))
    for line in lines:
        line.text = text_of(line.words)


def _is_sure(word: Word) -> bool:
    """The network drops accents, and seldom invents one."""
    letters = ((next(iter(readings)), list(readings.values())) for readings in word.readings)
    return all(sum(chances[1:]) < (0.015 if best.isascii() else 0.2) for best, chances in letters)


def _keys(text: str) -> list[str]:
    return split_words(text.lower())


def _accent(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[1:]


def _used_accents(letters: Counter[str]) -> dict[str, float]:
    """A weight for each accented letter that is not rare, either alone or among those with its accent."""
    by_accent: Counter[str] = Counter()
    for letter, count in letters.items():
        by_accent[_accent(letter)] += count
    return {
        letter: 1 if accent == DOT_BELOW else _USED_ACCENT  # A dot is read from the ink, so not underrated.
        for letter, count in letters.items()
        if (accent := _accent(letter)) and count >= max(3, letters.total() / 5000, 0.06 * by_accent[accent])
    }


def _readings(word: Word) -> list[tuple[str, float]]:
    beam = [("", 1.0)]
    for readings in word.readings:
        best = next(iter(readings))
        rivals = [(letter, chance) for letter, chance in readings.items() if _may_replace(letter, best)]
        extended = ((text + letter, so_far * chance) for text, so_far in beam for letter, chance in rivals)
        beam = nlargest(_BEAM, extended, key=lambda found: found[1])
    return [(unicodedata.normalize("NFC", text), chance) for text, chance in beam]


def _may_replace(letter: str, best: str) -> bool:
    """Known words say nothing of punctuation or of case."""
    return letter == best or (
        letter[0].isalpha() and best[0].isalpha() and letter.isupper() == best.isupper()
    )
