"""Find the numbers of verses, paragraphs and list items that are set in line with the text.

What tells "12 And he said" from "12 men came" is that it counts on from the number before it.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from string import ascii_lowercase

import regex

from parlata.sources.pdf.lines import NUMBER, with_words
from parlata.sources.pdf.page import FOOTNOTE, Line, Page, Passage, Word, text_of

_LABEL = regex.compile(
    r"(?P<open>[(\[]|§ ?)?(?P<name>(?:\d{1,3}[.:])*(?P<digits>\p{N}{1,4})(?:[-–]\d{1,3})?[a-d]?"
    r"|(?P<roman>[IVXL]{1,7}|[ivx]{1,5})|(?P<letter>[a-z])(?:\.\d+)?)(?P<close>[.)\]/]|\.\))?"
    r"|(?P<bullet>[•◦‣·])|\(?(?P<other>[^\P{L}\p{Latin}])(?P<close>\))"
)
_SIGNS = regex.compile(r"[\[(§\p{N}•◦‣·IVXL]|[a-z]{1,5}[.)]|\p{L}(?:\)|$)")  # A quick test of a word's start.
_PAUSE = regex.compile(r"(?r)[\p{Terminal_Punctuation}\p{Pf}\p{Pi}\"']")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_NEIGHBOURS = 3  # Labels of its form on either side, among which the next in its count must be.


@dataclass(eq=False)
class _Label:
    passage: Passage
    line: int
    words: list[Word]
    match: regex.Match[str]
    opens_paragraph: bool
    in_other_type: bool

    @property
    def form(self) -> tuple[object, ...]:
        return self.match["open"], self.match["close"], bool(self.match["digits"])

    @property
    def name(self) -> str:
        in_other_digits = self.match["digits"] and not self.match["digits"].isascii()
        return str(min(self.values)) if in_other_digits else self.match["name"] or ""

    @property
    def values(self) -> set[int]:
        """`i` is the first or the ninth, and `4-5` stands for both."""
        digits, letter = self.match["digits"], self.match["name"] or ""
        if digits:
            first = int(digits) if digits.isdecimal() else round(sum(map(unicodedata.numeric, digits)))
            return {first, *map(int, regex.findall(r"(?<=[-–])\d+", letter))}
        values = {_roman(letter.lower())} if self.match["roman"] else set()
        return values | (
            {ord(letter[0]) - ord("a") + 1} if len(letter) == 1 or self.match["letter"] else set()
        )


def opens_with_label(line: Line) -> bool:
    """Whether it starts with something like a list's label. That is a sign of a new paragraph."""
    found = _label_at(line, 0)
    if not found:
        return False
    words, match = found
    marked = (
        match["bullet"] or match["open"] or (match["close"] and (match["close"] != "." or match["digits"]))
    )
    return bool(marked) or (bool(match["digits"]) and _differs(words[0], line))


def take_out_numbers(paragraphs: list[list[Passage]]) -> None:
    """One language's paragraphs. Each label is left out, and the word after it is given its number."""
    labels = [label for paragraph in paragraphs for label in _labels(paragraph)]
    by_form = defaultdict(list)
    for label in labels:
        by_form[label.form].append(label)
    real = {
        label
        for like in by_form.values()
        for index, label in enumerate(like)
        if _is_real(
            label, like[max(0, index - _NEIGHBOURS) : index], like[index + 1 : index + 1 + _NEIGHBOURS]
        )
    }
    lettered = 0
    for label in filter(real.__contains__, labels):
        # Another alphabet's letters are named by the Latin ones at their places, as a translation has them.
        lettered = lettered + 1 if label.match["other"] else 0
        _take_out(label, ascii_lowercase[(lettered - 1) % 26] if lettered else label.name)


def forget_note_numbers(pages: list[Page], streams: list[list[Passage]]) -> None:
    """A raised number that a footnote on its page starts with numbers no verse."""
    notes = {
        (page, words[0].number or words[0].text.strip(".)"))
        for page in pages
        for reason, words in page.left_out
        if reason == FOOTNOTE
    }
    for passage in chain.from_iterable(streams):
        for word in (word for line in passage.lines for word in line.words if word.number):
            if (passage.column.page, word.number) in notes:
                word.number = ""


def _label_at(line: Line, index: int) -> tuple[list[Word], regex.Match[str]] | None:
    """A label has a space or other type after it, and is not all that is left of the line."""
    words = line.words
    if not _SIGNS.match(words[index].text) or (index and not words[index].spaced):
        return None
    for stop in range(min(index + 3, len(words)), index, -1):
        parted = (
            stop == len(words)
            or words[stop].spaced
            or _differs(words[stop - 1], line) > _differs(words[stop], line)
        )
        match = _LABEL.fullmatch(text_of(words[index:stop]))
        if parted and match and (match["digits"] or match["bullet"] or match["close"]):
            return words[index:stop], match
    return None


def _differs(word: Word, line: Line) -> bool:
    return abs(word.size / line.size - 1) > 0.05 or word.face[1:] != line.face[1:]


def _labels(paragraph: list[Passage]) -> Iterator[_Label]:
    """At the paragraph's start; after a sentence, in brackets; and anywhere, in type of their own."""
    before, at_start = "", True
    for passage in paragraph:
        for number, line in enumerate(passage.lines):
            skip = 0
            for index, word in enumerate(line.words):
                if skip:
                    skip -= 1
                elif found := _label_at(line, index):
                    words, match = found
                    other_type = bool(match["digits"]) and _differs(word, line)
                    bracketed = match["open"] and match["digits"] and _PAUSE.match(before)
                    if at_start or bracketed or (other_type and _PAUSE.match(before) and not match["close"]):
                        yield _Label(passage, number, words, match, at_start, other_type)
                        skip = len(words) - 1
                    else:
                        before, at_start = word.text, False
                else:
                    before, at_start = word.text, False


def _is_real(label: _Label, earlier: list[_Label], later: list[_Label]) -> bool:
    match = label.match
    if match["bullet"] or match["other"]:
        return True
    if label.opens_paragraph and (label.in_other_type or match["close"] in (")", "]", "/") or match["open"]):
        return len(match["digits"] or "") < 4
    follows = [value - 1 in x.values for x in earlier for value in label.values]
    precedes = [value + 1 in x.values for x in later for value in label.values]
    if label.opens_paragraph and not match["close"] and not label.in_other_type:
        # A bare number in the type of the text needs a count of three.
        near = {value for x in (*earlier, *later) for value in x.values}
        return any({v + a, v + b} <= near for v in label.values for a, b in ((-2, -1), (-1, 1), (1, 2)))
    return any(follows) or any(precedes) or (label.opens_paragraph and label.values == {1})


def _take_out(label: _Label, name: str) -> None:
    passage = label.passage
    line = passage.lines[label.line]
    rest = [word for x in passage.lines[label.line :] for word in x.words]
    after = rest[rest.index(label.words[-1]) + 1 :]
    kept = [word for word in line.words if word not in label.words]
    if not kept or not after:
        return
    passage.column.page.left_out.append((NUMBER, label.words))
    [passage.lines[label.line]] = with_words(line, kept)
    first = label.words[0]
    # Of two labels in a row, as in "II. (1)", the first names the larger division.
    after[0].chapter = first.chapter or first.number
    after[0].number, after[0].spaced = name, True


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(
        -value if value < following else value
        for value, following in zip(values, [*values[1:], 0], strict=True)
    )
