"""Run a list of spelling steps over texts.

A step takes a block of many texts, one a line, so that most of the work is done by `str`'s own methods.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from parlata.text.keys import folded_words
from parlata.text.memo import Memo
from parlata.text.spelling_rules import Guards, Step, substitutions
from parlata.text.standardise import Standardiser

Change = Callable[[str], str]

_TEXTS_A_BLOCK = 200  # Few enough to stay in the processor's cache.


def apply_steps(texts: Sequence[str], steps: Sequence[Step], guards: Guards, language: str) -> list[str]:
    if not steps:
        return list(texts)
    changed = [unicodedata.normalize("NFC", text) for text in texts]
    for _, run in groupby(steps, lambda step: step.standardise is None):
        blockwise: list[Change] = []
        for step in run:
            if step.standardise:
                changed = list(map(Standardiser(step.standardise, guards, language), changed))
            blockwise += _changes(step)
        if blockwise:
            changed = list(_in_blocks(changed, blockwise))
    return changed


def _in_blocks(texts: Sequence[str], changes: Sequence[Change]) -> Iterator[str]:
    for start in range(0, len(texts), _TEXTS_A_BLOCK):
        block = "\n".join(text.replace("\n", " ") for text in texts[start : start + _TEXTS_A_BLOCK])
        for change in changes:
            block = change(block)
        yield from _single_spaced(block)


def _changes(step: Step) -> Iterator[Change]:
    if spared := step.lowercase_except:
        yield partial(re.compile(f"[^{re.escape(spared)}]+").sub, lambda run: run[0].lower())
    elif spared is not None:
        yield str.lower
    if accented := step.strip_accents:
        yield _letters({c: unicodedata.normalize("NFD", c)[0] for c in accented + accented.upper()})
    if step.letters:
        yield _letters(step.letters)
    if step.words:
        yield partial(_words, step.words)
    if step.fold:
        yield _in_each_word(lambda word: " ".join(folded_words(word)))
    if step.parts:
        yield _in_each_word(substitutions(step.parts))
    if step.phrases:
        change = substitutions(step.phrases)
        yield lambda block: "\n".join(map(change, _single_spaced(block)))


def _single_spaced(block: str) -> Iterator[str]:
    return map(" ".join, map(str.split, block.split("\n")))


def _letters(replacements: Mapping[str, str]) -> Change:
    if any(letter != old and letter in replacements for old, new in replacements.items() for letter in new):
        table = str.maketrans(dict(replacements))  # Slower, but replaces them all at once.
        return lambda block: block.translate(table)

    def in_turn(block: str) -> str:
        for old, new in replacements.items():
            block = block.replace(old, new)
        return block

    return in_turn


def _words(table: Mapping[str, str], block: str) -> str:
    lines, lacks = block.split("\n"), table.keys().isdisjoint
    return "\n".join(
        [line if lacks(words := line.split()) else " ".join(map(table.get, words, words)) for line in lines]
    )


def _in_each_word(change: Change) -> Change:
    known = Memo(change).__getitem__
    return lambda block: "\n".join([" ".join(map(known, line.split())) for line in block.split("\n")])
