"""Find glossaries: lists of entries that each language sorts by its own headwords.

They are not running text. An entry's place says nothing about which entry translates it, and it opens with
references and foreign words. In one edition of scripture, about a tenth of such pairs looked bad.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

import regex

from parlata.sources.bitext import GLOSSARY
from parlata.sources.pdf.flow import Printed
from parlata.text.keys import folded

_FEWEST_ENTRIES = 20
_LONGEST_ENTRY = 80  # Sentences.
# Of neighbouring headwords. Chance gives a half, and a language may order its letters otherwise than Unicode.
_IN_ORDER = 0.8
_SAME_HEADWORDS = 0.8  # With so many in common, two lists keep in step, as in a gazetteer.


class Glossary(NamedTuple):
    sentences: range
    headwords: set[str]


def mark_glossaries(sides: list[list[Printed]]) -> list[list[Printed]]:
    """Give their sentences the flaw `GLOSSARY`, if both languages have one."""
    found = [list(_glossaries(side)) for side in sides]
    ours, theirs = ({word for glossary in own for word in glossary.headwords} for own in found)
    if len(ours & theirs) >= _SAME_HEADWORDS * min(len(ours), len(theirs)):
        return sides
    marked = [list(side) for side in sides]
    for side, own in zip(marked, found, strict=True):
        for index in (index for glossary in own for index in glossary.sentences):
            sentence, words = side[index]
            side[index] = Printed(sentence._replace(flaw=sentence.flaw or GLOSSARY), words)
    return marked


def _glossaries(side: list[Printed]) -> Iterator[Glossary]:
    runs: list[dict[int, str]] = []
    last = -_LONGEST_ENTRY
    for index, headword in enumerate(map(_headword, side)):
        if headword:
            if index - last >= _LONGEST_ENTRY:
                runs.append({})
            runs[-1][last := index] = headword
    for run in runs:
        headwords = [headword for headword, _ in groupby(run.values())]
        in_order = sum(one < other for one, other in pairwise(headwords))
        if len(headwords) >= _FEWEST_ENTRIES and in_order >= _IN_ORDER * (len(headwords) - 1):
            yield Glossary(range(min(run), _end(side, list(run))), set(headwords))


def _headword(printed: Printed) -> str:
    """The letters that open a paragraph in bold."""
    bold = takewhile(lambda word: word.face.bold, (word for _, word in printed.words))
    letters = regex.sub(r"\d", "", folded("".join(word.text for word in bold)))
    return letters if printed.sentence.opens_paragraph else ""


def _end(side: list[Printed], starts: list[int]) -> int:
    """The last entry runs to the next heading, but is no longer than the longest of the others."""
    last, longest = starts[-1], max(after - before for before, after in pairwise(starts))
    return last + sum(x.sentence.section == side[last].sentence.section for x in side[last : last + longest])
