"""Run a list of spelling steps over texts.

Most steps look at one word at a time. A run of those is worked out once for each distinct word.
"""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

import regex

from parlata.text.keys import folded_words
from parlata.text.memo import Memo
from parlata.text.spelling_rules import Guards, Step
from parlata.text.standardise import Standardiser

Change = Callable[[str], str]


def apply_steps(texts: Sequence[str], steps: Sequence[Step], guards: Guards, language: str) -> list[str]:
    if not steps:
        return list(texts)
    changed = map(partial(unicodedata.normalize, "NFC"), texts)
    for change in _text_changes(steps, guards, language):
        changed = map(change, changed)
    return list(changed)


def _text_changes(steps: Sequence[Step], guards: Guards, language: str) -> Iterator[Change]:
    for by_word, run in groupby(steps, lambda step: step.standardise is None and step.phrases is None):
        if by_word:
            yield _word_by_word([change for step in run for change in _word_changes(step)])
            continue
        for step in run:
            if step.standardise:
                yield Standardiser(step.standardise, guards, language)
            yield from _substitutions(step.phrases or {})


def _word_by_word(changes: Sequence[Change]) -> Change:
    def respelled(word: str) -> str:
        for change in changes:
            # An earlier step may have made several words of it, or none.
            word = change(word) if word.isalpha() else " ".join(map(change, word.split()))
        return " ".join(word.split())

    known = Memo(respelled).__getitem__
    return lambda text: " ".join(filter(None, map(known, text.split())))


def _word_changes(step: Step) -> Iterator[Change]:
    if spared := step.lowercase_except:
        yield lambda word: word if word.islower() else "".join(c if c in spared else c.lower() for c in word)
    elif spared is not None:
        yield str.lower
    if accented := step.strip_accents:
        yield _letters({c: unicodedata.normalize("NFD", c)[0] for c in accented + accented.upper()})
    if step.letters:
        yield _letters(step.letters)
    if words := step.words:
        yield lambda word: words.get(word, word)
    if step.fold:
        yield lambda word: " ".join(folded_words(word))
    yield from _substitutions(step.parts or {})


def _letters(replacements: Mapping[str, str]) -> Change:
    table, absent_from = str.maketrans(dict(replacements)), frozenset(replacements).isdisjoint
    return lambda word: word if absent_from(word) else word.translate(table)


def _substitutions(replacements: Mapping[str, str]) -> list[Change]:
    return [partial(regex.compile(pattern).sub, new) for pattern, new in replacements.items()]
