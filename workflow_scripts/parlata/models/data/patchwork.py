"""Pairs cut into phrases that translate each other, and new pairs sewn from them.

A small model learns its few sentences by heart. A patchwork's next phrase can be known only from its source.
"""

import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from parlata.lexicon.lexicon import Lexicon
from parlata.models.vocabulary import TextPair, WordLink
from parlata.text.keys import folded

_WORD = re.compile(r"\w+|[^\w\s]")
_PAIRS_AT_ONCE = 20_000  # Bounds the aligner's memory.
_LONGEST_PHRASE = 60  # Characters.
_PATCHES, _PHRASES_IN_A_PATCH = (1, 8), (1, 3)
_KEPT_AS_IT_IS = 0.1
_VOWELS, _CONSONANTS = "aeiouaeiouàèìòù", "bcdfgjlmnprstvz"


def with_links(texts: Sequence[TextPair]) -> list[TextPair]:
    """These pairs of one direction, with their word alignment."""
    linked = []
    for start in range(0, len(texts), _PAIRS_AT_ONCE):
        part = texts[start : start + _PAIRS_AT_ONCE]
        found = [(list(_WORD.finditer(text.source)), list(_WORD.finditer(text.target))) for text in part]
        words = [(_keys(one), _keys(other)) for one, other in found]
        for text, (one, other), links in zip(part, found, Lexicon().link_words(words), strict=True):
            linked.append(text._replace(links=[(*one[i].span(), *other[j].span()) for i, j in links]))
    return linked


def _keys(words: list[re.Match[str]]) -> list[str]:
    return [folded(word[0]) or word[0] for word in words]


def phrase_pairs(text: TextPair) -> list[TextPair]:
    """The shortest phrases, in order. A cut is at a space on both sides, and no link crosses it."""
    links = sorted(text.links)
    reached = list(accumulate((link[3] for link in links), max))
    ahead = list(accumulate((link[2] for link in reversed(links)), min))[::-1]
    cuts = [(0, -1, -1)]
    for index, (left, right) in enumerate(pairwise(links)):
        gaps = text.source[left[1] : right[0]], text.target[reached[index] : ahead[index + 1]]
        # Words with no link go with what follows them, as articles and prepositions do.
        if reached[index] < ahead[index + 1] and all(" " in gap for gap in gaps):
            cuts.append((index + 1, left[1] + gaps[0].index(" "), reached[index] + gaps[1].index(" ")))
    cuts.append((len(links), len(text.source), len(text.target)))
    return [
        TextPair(
            text.source[source + 1 : source_end],
            text.target[target + 1 : target_end],
            text.direction,
            _shifted(links[first:last], -source - 1, -target - 1),
        )
        for (first, source, target), (last, source_end, target_end) in pairwise(cuts)
    ]


class Patchwork:
    """Sews pairs of one direction."""

    def __init__(self, texts: Sequence[TextPair], misspelling: float = 0) -> None:
        self._misspelling = misspelling
        self._phrases = [phrase for text in texts for phrase in phrase_pairs(text) if _is_plausible(phrase)]
        # Rare phrases are what a model has yet to learn, and are most like those that it will meet.
        counts = Counter(phrase.source for phrase in self._phrases)
        self._weights = list(accumulate(counts[phrase.source] ** -0.5 for phrase in self._phrases))

    def sample(self, count: int, rng: random.Random) -> list[TextPair]:
        return [self._one(rng) for _ in range(count if self._phrases else 0)]

    def _one(self, rng: random.Random) -> TextPair:
        patches = rng.randint(*_PATCHES)
        phrases = []
        for at in rng.choices(range(len(self._phrases)), cum_weights=self._weights, k=patches):
            if rng.random() < _KEPT_AS_IT_IS:
                phrases.append(_made_up_name(self._phrases[at], rng))
            else:
                length = rng.randint(*_PHRASES_IN_A_PATCH)
                start = max(0, at - rng.randrange(length))
                phrases += self._phrases[start : start + length]
        links: list[WordLink] = []
        source = target = ""
        for phrase in phrases:
            if phrase.source.islower() and rng.random() < self._misspelling:
                phrase = _with_typo(phrase, rng)
            links += _shifted(phrase.links, len(source), len(target))
            source, target = f"{source}{phrase.source} ", f"{target}{phrase.target} "
        return TextPair(source[:-1], target[:-1], phrases[0].direction, links)


def _is_plausible(phrase: TextPair) -> bool:
    shorter, longer = sorted(map(len, phrase[:2]))
    return bool(phrase.links) and longer <= min(_LONGEST_PHRASE, 2 * shorter + 4)


def _made_up_name(phrase: TextPair, rng: random.Random) -> TextPair:
    """A made-up name or number, which is to be copied."""
    letters = [letter for letter in phrase.source + phrase.target if letter.isalpha()]
    if letters and rng.random() < 0.8:
        word = "".join(rng.choices(letters + list("abcdefghijklmnopqrstuvwxyz"), k=rng.randint(3, 8)))
        word = word.upper() if rng.random() < 0.1 else word.capitalize()
    else:
        word = str(int(10 ** rng.uniform(0, 4)))
    return TextPair(word, word, phrase.direction, [(0, len(word), 0, len(word))])


def _with_typo(phrase: TextPair, rng: random.Random) -> TextPair:
    """One letter of the source is doubled, made single, changed or stripped of its accent."""
    source = phrase.source
    at = rng.randrange(len(source))
    if not source[at].isalpha():
        return phrase
    letter, plain = source[at], unicodedata.normalize("NFD", source[at])[0]
    if source[at - 1 : at] == letter or source[at + 1 : at + 2] == letter:
        written = ""
    elif plain != letter:
        written = plain
    else:
        written = rng.choice(_VOWELS if letter in _VOWELS else [letter * 2, rng.choice(_CONSONANTS)])
    grown = len(written) - 1
    links = [(a + grown * (a > at), b + grown * (b > at), c, d) for a, b, c, d in phrase.links]
    return phrase._replace(source=source[:at] + written + source[at + 1 :], links=links)


def _shifted(links: Iterable[WordLink], source: int, target: int) -> list[WordLink]:
    return [(a + source, b + source, c + target, d + target) for a, b, c, d in links]
