"""Run a list of spelling steps over texts.

Most steps look at one word at a time. A run of those is worked out once for each distinct word.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby

import regex

from parlata.text.keys import folded_words
from parlata.text.memo import Memo
from parlata.text.spelling_rules import Guards, Step
from parlata.text.standardise import Standardiser

Change = Callable[[str], str]
_WORD = re.compile(r"\S+")


def apply_steps(texts: Sequence[str], steps: Sequence[Step], guards: Guards, language: str) -> list[str]:
    if not steps:
        return list(texts)
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    for by_word, run in groupby(steps, lambda step: step.standardise is None and step.phrases is None):
        if by_word:
            texts = _word_by_word(texts, run)
            continue
        for step in run:
            if step.standardise:
                texts = list(map(Standardiser(step.standardise, guards, language), texts))
            for change in _substitutions(step.phrases or {}):
                texts = list(map(change, texts))
    return list(texts)


def _word_by_word(texts: Sequence[str], steps: Iterable[Step]) -> list[str]:
    words = dict.fromkeys(chain.from_iterable(map(str.split, texts)))
    listing = "\n".join(words)  # A line for each, which may come to hold several words or none.
    for change in chain.from_iterable(map(_listing_changes, steps)):
        listing = change(listing)
    new = dict(zip(words, map(" ".join, map(str.split, listing.split("\n"))), strict=False)).__getitem__
    return [" ".join(filter(None, map(new, text.split()))) for text in texts]


def _listing_changes(step: Step) -> Iterator[Change]:
    if spared := step.lowercase_except:
        yield partial(re.compile(f"[^{re.escape(spared)}]+").sub, lambda run: run[0].lower())
    elif spared is not None:
        yield str.lower
    if accented := step.strip_accents:
        yield _letters({c: unicodedata.normalize("NFD", c)[0] for c in accented + accented.upper()})
    if step.letters:
        yield _letters(step.letters)
    if words := step.words:
        yield partial(_WORD.sub, lambda word: words.get(word[0], word[0]))
    if step.fold:
        yield partial(_WORD.sub, lambda word: " ".join(folded_words(word[0])))
    yield from map(_in_each_word, _substitutions(step.parts or {}))


def _in_each_word(change: Change) -> Change:
    known = Memo(change)
    return partial(_WORD.sub, lambda word: known[word[0]])


def _letters(replacements: Mapping[str, str]) -> Change:
    letter = re.compile(f"[{re.escape(''.join(replacements))}]")
    return partial(letter.sub, lambda found: replacements[found[0]])


def _substitutions(replacements: Mapping[str, str]) -> list[Change]:
    return [partial(regex.compile(pattern).sub, new) for pattern, new in replacements.items()]
