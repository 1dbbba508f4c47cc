"""Join the pieces of a column's rows into lines, and take out the numbers and marks that are set apart."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import regex

from parlata.sources.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from parlata.sources.pdf.page import Column, Line, Page, Word, lines_of, text_of

NUMBER = "verse, paragraph or line number"
NUMERAL = regex.compile(r"[\[(]?(\d{1,4}[a-d]?(?:[-–:.]\d{1,3}[a-d]?)?)[\]).]?")
_INITIAL = regex.compile(r"\p{P}?\p{Lu}\p{M}*['’]?")
_NOTE_MARK = regex.compile(r"[\[(]?(?:[\d*†‡§]+(?:[,–-] ?\d+)*,?)[\])]?")
_NOTE_LETTER = regex.compile(r"[\[(]?[a-z][\])]?")
_BEFORE_EXPONENT = regex.compile(r"(?: 10| \d|\d ?[kcdm]?m)$")
_BEFORE_ORDINAL = regex.compile(r"(?:\d\.?|\b[IVXivx]+|\b\p{L})$")


def rows_of(pieces: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and piece.baseline - rows[-1][0].baseline < 0.65 * min(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def join_drop_caps(page: Page) -> None:
    """Give each large initial, or large chapter number, to the first of the lines that stand beside it."""
    for large in [x for x in page.lines if _INITIAL.fullmatch(x.text) or x.text.isdecimal()]:
        beside = [
            line
            for line in page.lines
            if line.size < large.size / 1.4
            and -0.3 * large.size < max(line.left - large.right, large.left - line.right) < 1.5 * line.size
            and (line.left > large.left) != bool(RIGHT_TO_LEFT.search(line.text))
            and -0.7 * large.size < line.baseline - large.baseline < 0.5 * line.size
        ]
        if not beside:
            continue
        first = min(beside, key=lambda line: line.baseline)
        if large.text.isdecimal():
            page.remove(NUMBER, [large])
            first.words[0 if first.left > large.left else -1].chapter = large.text
        else:
            page.lines.remove(large)
            # Whether the initial is a word by itself is settled once the vocabulary is known.
            first.words[0].spaced = True
            first.words[:0] = [replace(word, baseline=first.baseline) for word in large.words]
        for line in beside:
            line.left, line.right = min(line.left, large.left), max(line.right, large.right)


def whole_lines(pieces: list[Line]) -> list[Line]:
    right_to_left = is_right_to_left(pieces)
    lines = []
    for row in rows_of(pieces):
        row.sort(key=lambda piece: piece.left)
        for before, piece in pairwise(row):
            piece.words[0].spaced = piece.left - before.right > 0.12 * max(piece.size, before.size)
        words = [word for piece in row for word in piece.words]
        # A word that was drawn again, or in another font, may be a piece that lies inside another.
        if any(before.right > piece.right for before, piece in pairwise(row)):
            words.sort(key=lambda word: word.left)
            for previous, word in pairwise(words):
                word.spaced = word.left - previous.right > 0.12 * word.size
        line = in_reading_order(words, right_to_left)
        line.left, line.right = row[0].left, max(piece.right for piece in row)
        lines.append(line)
    return lines


def is_right_to_left(lines: list[Line]) -> bool:
    return 2 * sum(len(x.text) for x in lines if RIGHT_TO_LEFT.search(x.text)) > sum(
        len(x.text) for x in lines
    )


def remove_raised_marks(columns: list[Column]) -> None:
    """A raised number that leans on the word after it numbers a verse. Other marks point to notes."""
    letters = {x.text for line in lines_of(columns) for x in line.words if _is_raised(x, line)}
    # Otherwise a raised letter that clings to a word is part of it, as in Mᵉ or kʷ.
    letters_count = {"a", "b", "c"} <= letters
    for column in columns:
        column.lines = [
            kept for line in column.lines for kept in _without_marks(line, column.page, letters_count)
        ]


def _is_raised(word: Word, line: Line) -> bool:
    return word.size < 0.9 * line.size and word.baseline < line.baseline - line.size / 6


def _without_marks(line: Line, page: Page, letters_count: bool) -> Iterator[Line]:
    kept: list[Word] = []
    for word, after in zip(line.words, [*line.words[1:], None], strict=True):
        if not _is_raised(word, line):
            kept.append(word)
            continue
        before = "" if word.spaced else text_of(kept[-2:])
        numeral = NUMERAL.fullmatch(word.text)
        if numeral and after and not before and (not kept or _gap(word, after) <= _gap(kept[-1], word) + 0.1):
            after.number, after.chapter = numeral[1], word.chapter
            page.left_out.append((NUMBER, [word]))
        elif _is_note_mark(word.text, before, letters_count):
            page.left_out.append(("note mark", [word]))
        else:
            kept.append(word)
            continue
        if after:
            # What a number leaves before punctuation is no space.
            after.spaced |= word.spaced and after.text[0] not in ".,;:!?)"
    yield from [line] if len(kept) == len(line.words) else with_words(line, kept)


def _is_note_mark(text: str, before: str, letters_count: bool) -> bool:
    if _NOTE_MARK.fullmatch(text):
        return not _BEFORE_EXPONENT.search(f" {before}")
    if _NOTE_LETTER.fullmatch(text) and not _BEFORE_ORDINAL.search(before):
        return letters_count or not before[-1:].isalpha()
    return False


def _gap(word: Word, other: Word) -> float:
    return max(other.left - word.right, word.left - other.right)


def with_words(line: Line, words: list[Word]) -> Iterator[Line]:
    """The line with fewer words, if any are left. It keeps its width, for it was set with them."""
    if words:
        shorter = Line(words, line.right_to_left)
        shorter.left, shorter.right = line.left, line.right
        yield shorter
