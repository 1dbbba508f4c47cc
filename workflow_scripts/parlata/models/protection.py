"""Keep from a model what it would damage, and put that into its translation, whatever it wrote.

An address, a code or a long number is shown as a number of two digits, which models copy well and which
keeps the sentence whole. Tags and emoji are left out, and go back where the two texts line up.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Set
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple
from unicodedata import category

import regex
from rapidfuzz.distance import Levenshtein

from parlata.text.capitals import capital_runs, in_lower_case
from parlata.text.keys import folded
from parlata.text.memo import Memo
from parlata.text.verbatim import verbatim_spans
from parlata.text.words import UNSPACED

_DIGITS = regex.compile(r"\d+")
_NUMBERS = regex.compile(r"\d+|\b[IVX]{2,}\b")
_SHORT_NUMBER = regex.compile(r"[0-9]{1,4}|(?:(?![0-9])\d)+")
_LETTER = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]")
_CLOSES = regex.compile(r"$|[ .,;:!?…\p{Pe}\p{Pf}]")
_JOINS = "(['’/-"  # These part a word from what follows them, with no space.
_WORD_STARTS = regex.compile(rf"^|\b(?=\w)|(?=\p{{L}})(?=[{UNSPACED}])")
_WORD_ENDS = regex.compile(r"(?<=\w)\b(?!['’]\w)|$")
_LAST_WORD = regex.compile(r"(?s).*\w|.*")
_GAPS = regex.compile(r"(?= )|$")
_ENDING = regex.compile(r"(?r)(?P<stops>[.!?]*)(?P<closers>[\p{Pe}\p{Pf}\"]*)\Z")
_STAND_INS = [
    tens * 10 + units for units in (7, 4, 6, 3, 9, 2) for tens in (2, 3, 5, 4, 6, 7, 8) if tens != units
]


class _Kept(NamedTuple):
    text: str
    shown: str  # Digits, or nothing.
    position: int  # In what the model reads.
    before: str  # The characters on either side of it in the line.
    after: str


def numbers_lost(source: str, output: str) -> int:
    wanted, written = (Counter(map(folded, _DIGITS.findall(text))) for text in (source, output))
    return (wanted - written).total()


def without_exclamation(sentence: str) -> str:
    """A model that has read only an encyclopaedia takes an exclamation mark for a part of the word."""
    stops = _ENDING.search(sentence)["stops"]
    return _with_stops(sentence, "?" if "?" in stops else ".") if "!" in stops else sentence


def with_exclamation(output: str, sentence: str) -> str:
    stops = _ENDING.search(sentence)["stops"]
    return _with_stops(output, stops) if "!" in stops else output


def _with_stops(text: str, stops: str) -> str:
    ending = _ENDING.search(text)
    return text[: ending.start()] + stops + ending["closers"]


class ProtectedLine:
    """`text` is for the model, and `restore` takes what it wrote."""

    def __init__(
        self, line: str, lacking: Set[str] = frozenset(), is_name: Callable[[str], bool] = lambda word: False
    ) -> None:
        """The model has no token for the characters in `lacking`."""
        self._line = line
        self._kept: list[_Kept] = []
        text = self._masked(line, {one for one in lacking if one.lower()[0] in lacking})
        self._capitals = capital_runs(text)
        text = in_lower_case(text, self._capitals, is_name)
        self._shown = "".join(one.lower()[0] if one in lacking else one for one in text)
        self.text = self._shown.strip() if any(map(str.isalpha, text)) else ""

    def restore(self, output: str) -> str:
        if not self.text:
            return self._line
        cells, inserts = list(output), [""] * (len(output) + 1)
        places = _Places(self._shown, output)
        for start, end in self._capitals:
            start, end = places.word_start(start), places.word_end(end)
            cells[start:end] = (one.upper() for one in cells[start:end])
        numbers = list(_NUMBERS.finditer(output))
        written = self._match(numbers, places)
        stand_ins = {kept.shown for kept in self._kept if kept.shown != kept.text}
        for number in numbers:
            if folded(number[0]) in stand_ins:  # Also where the model wrote it twice.
                cells[number.start() : number.end()] = [""] * len(number[0])

        earliest = 0
        for kept in self._kept:
            if number := written.get(kept):
                if kept.shown != kept.text or folded(number[0]) != folded(kept.text):
                    text = _set_apart(kept, output, *number.span())
                    cells[number.start() : number.end()] = [text] + [""] * (len(number[0]) - 1)
            elif kept.shown:
                inserts[places.gap(kept.position - 1)] += f" {kept.text} "
            else:
                earliest = max(earliest, places.of_markup(kept))  # Tags must keep their order.
                inserts[earliest] += " " * (kept.before == " ") + kept.text + " " * (kept.after == " ")
        return " ".join(filter(None, "".join(chain(*zip(inserts, [*cells, ""], strict=True))).split(" ")))

    def _masked(self, line: str, lacking: Set[str]) -> str:
        taken = set(map(folded, _DIGITS.findall(line)))
        unused = (number for number in map(str, chain(_STAND_INS, count(101))) if number not in taken)
        invisible = dict.fromkeys(ord(one) for one in lacking if category(one) == "Cf")
        text, done = "", 0
        for start, end, is_markup in verbatim_spans(line, lacking):
            text, done = text + line[done:start].translate(invisible), end
            own, before, after = line[start:end], line[start - 1 : start], line[end : end + 1]
            shown = "" if is_markup else own if _SHORT_NUMBER.fullmatch(own) else next(unused)
            if is_markup and _CLOSES.match(line, end):
                text = text.removesuffix(" ")
            elif is_markup and text[-1:].isalnum() and after not in _JOINS:
                text += " "
            self._kept.append(_Kept(own, shown, len(text), before, after))
            text += shown
        return text + line[done:].translate(invisible)

    def _match(self, numbers: list[regex.Match[str]], places: "_Places") -> dict[_Kept, regex.Match[str]]:
        """Where each number went: to its like or, failing that, to one that the model miswrote."""
        free = [number for number in numbers if number[0].isdecimal() or number[0] not in self._shown]
        found: dict[_Kept, regex.Match[str]] = {}
        for exact in (True, False):
            for kept in (kept for kept in self._kept if kept.shown and kept not in found):
                options = [one for one in free if not exact or folded(one[0]) == folded(kept.shown)]
                if options:
                    expected = places.near(kept.position)
                    found[kept] = min(options, key=lambda one: abs(one.start() - expected))
                    free.remove(found[kept])
        return found


def _set_apart(kept: _Kept, output: str, start: int, end: int) -> str:
    """With a space where the model ran it into a word and the source did not."""
    left, right = (
        " " * bool(_LETTER.match(theirs) and not _LETTER.match(ours))
        for ours, theirs in ((kept.before, output[start - 1 : start]), (kept.after, output[end : end + 1]))
    )
    return left + kept.text + right


class _Places:
    """From a position in a source to one in its translation, by the letters and spaces that they share."""

    def __init__(self, source: str, output: str) -> None:
        self._source, self._output = source, output
        self._matches: Memo[regex.Pattern[str], list[int]] = Memo(
            lambda pattern: [found.start() for found in pattern.finditer(output)]
        )

    @cached_property
    def _blocks(self) -> list[tuple[int, int, int, int]]:
        plain = ([one.lower() for one in text] for text in (self._source, self._output))
        blocks = (block for block in Levenshtein.opcodes(*plain) if block.tag != "insert")
        return [(block.src_start, block.src_end, block.dest_start, block.dest_end) for block in blocks]

    def near(self, position: int) -> float:
        if position <= 0 or not any(map(str.isalnum, self._source[:position])):
            return 0
        if position >= len(self._source):
            return len(self._output)
        start, end, to_start, to_end = self._blocks[bisect_right(self._blocks, (position + 1,)) - 1]
        return to_start + (position - start) / (end - start) * (to_end - to_start)

    def word_start(self, position: int) -> int:
        return self._nearest(_WORD_STARTS, position)

    def word_end(self, position: int) -> int:
        if not any(map(str.isalnum, self._source[position:])):
            return len(_LAST_WORD.match(self._output)[0])
        return self._nearest(_WORD_ENDS, position)

    def gap(self, position: int) -> int:
        return self._nearest(_GAPS, position) if position > 0 else 0

    def of_markup(self, kept: _Kept) -> int:
        if kept.position == 0 or kept.position >= len(self._source):
            return len(self._output) if kept.position else 0
        at, beside = round(self.near(kept.position)), self._source[kept.position - 1 : kept.position + 1]
        if not any(map(str.isalnum, beside)) and self._output[at - 1 : at + 1] == beside:
            return at  # Between the same two signs.
        if self._source[kept.position].isalnum():
            return self.word_start(kept.position)
        if self._source[kept.position - 1].isalnum():
            return self.word_end(kept.position)
        return self.gap(kept.position)

    def _nearest(self, pattern: regex.Pattern[str], position: int) -> int:
        expected = self.near(position)
        options = self._matches[pattern]
        after = bisect_right(options, expected)
        return min(options[max(0, after - 1) : after + 1], key=lambda option: abs(option - expected))
