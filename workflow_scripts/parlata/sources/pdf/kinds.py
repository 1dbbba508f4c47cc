"""Tell running text from headings, notes, captions and tables.

Each language is measured against its own body type, for a translation may be set smaller, or in italics.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import regex

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.contents import LEADER
from parlata.sources.pdf.margins import HYPHENS
from parlata.sources.pdf.page import (
    FOOTNOTE,
    FORMULA,
    THIRD_LANGUAGE,
    Column,
    Joint,
    Line,
    Passage,
    body_size,
    lines_of,
)
from parlata.sources.pdf.passages import SMALLER, in_capitals, is_centred, is_displaced
from parlata.text.sentences import ends_sentence

TEXT, HEADING = "running text", "heading"
_CAPTION_LABEL = regex.compile(r"\p{Lu}\p{L}{2,11}\.? \d{1,3}(?:\.\d+)?(?:[.:]| [-–—]) \p{Lu}")
_NOTE_LABEL = regex.compile(r"[\[(]?\d{1,3}[\]).]? |[*†‡]")
_LETTER = regex.compile(rf"[\p{{L}}\p{{M}}{UNKNOWN}]")
_QUOTED = regex.compile(r"\p{Quotation_Mark}.{50,}\p{Quotation_Mark}")
_LARGER = 1.12
_LONGEST_QUIET_HEADING = 65  # Characters, for one that is neither large nor bold.
_STYLES = {
    "bold": lambda line: line.is_all("bold"),
    "italic": lambda line: line.is_all("italic"),
    "capitals": in_capitals,
    "monospaced": lambda line: line.is_all("monospaced"),
}


class Block(NamedTuple):
    """Passages of one language that stand together."""

    passages: list[Passage]
    side: int | None
    lines: list[Line]
    column: Column


@dataclass
class BodyType:
    size: float
    styles: set[str]  # Those that much of the text has, and that therefore mark nothing.
    above_rules: bool  # Whether the text keeps above the rules at the foot of pages.
    quotation_sizes: set[float]  # Smaller type that is used among the text.

    @classmethod
    def of(cls, blocks: list[Block]) -> Self:
        size = body_size(line for block in blocks for line in block.lines)
        body = [line for block in blocks for line in block.lines if SMALLER <= line.size / size <= _LARGER]
        total = sum(len(line.text) for line in body)

        def share(lines: Iterator[Line]) -> float:
            return sum(len(line.text) for line in lines) / total

        least = {"monospaced": 0.15, "bold": 0.25}
        styles = {name for name, has in _STYLES.items() if share(filter(has, body)) > least.get(name, 0.5)}
        ruled_off = (
            x for b in blocks if _is_under_rule(b, size) for x in b.lines if x.size >= SMALLER * size
        )
        quoted = {b.lines[0].size for b in blocks if len(b.lines) > 2 and not _is_at_foot(b, size)}
        return cls(size, styles, share(ruled_off) < 0.5, quoted)


def classify(passages: list[Passage], sides: list[int | None]) -> Iterator[tuple[str, Block]]:
    """The document's blocks in order, each with what it is."""
    blocks = list(_blocks(passages, sides))
    types = {side: BodyType.of([x for x in blocks if x.side == side]) for side in set(sides) - {None}}
    for _, own in groupby(blocks, lambda block: block.column):
        in_column = list(own)
        sizes = {
            side: _size_in_column([x for x in in_column if x.side == side], types[side].size)
            for side in types
        }
        bodies = (x for x in in_column if x.side in sizes and x.lines[0].size >= SMALLER * sizes[x.side])
        last_body = max((block.lines[-1].baseline for block in bodies), default=0)
        for block in in_column:
            if block.side is None:
                yield THIRD_LANGUAGE, block
            else:
                at_foot = block.lines[0].baseline > last_body and _has_text_above(block)
                yield _kind(block, types[block.side], sizes[block.side], at_foot), block


def _blocks(passages: list[Passage], sides: list[int | None]) -> Iterator[Block]:
    start = 0
    for stop in range(1, len(passages) + 1):
        if stop == len(passages) or passages[stop].joint >= Joint.BLOCK or sides[stop] != sides[start]:
            yield Block(
                passages[start:stop], sides[start], lines_of(passages[start:stop]), passages[start].column
            )
            start = stop


def _size_in_column(blocks: list[Block], usual: float) -> float:
    """An article, or a glossary, may be set in a size of its own. Notes are too, but have text above them."""
    lines = [line for block in blocks for line in block.lines]
    if sum(SMALLER <= line.size / usual <= _LARGER for line in lines) >= min(2, len(lines)):
        return usual
    own = body_size(lines)
    first = next(block for block in blocks if any(line.size == own for line in block.lines))
    is_notes = own < usual and any(
        line.size >= SMALLER * usual
        and len(line.text) > 25
        and line.baseline < first.lines[0].baseline - 3 * usual
        for line in first.column.page.lines
    )
    enough = sum(line.size == own for line in lines) > 3
    return (
        own
        if 0.7 < own / usual < 1.5 and enough and not is_notes and not _is_under_rule(first, usual)
        else usual
    )


def _has_text_above(block: Block) -> bool:
    return any(line.baseline < block.lines[0].baseline - line.size for line in block.column.page.lines)


def _is_at_foot(block: Block, size: float) -> bool:
    return all(x.size < SMALLER * size for x in block.column.lines if x.baseline > block.lines[-1].baseline)


def _is_under_rule(block: Block, size: float) -> bool:
    """A short one, that starts at the margin, has text above it and underlines nothing."""
    column, page = block.column, block.column.page
    left, right = column.margins
    start = min(line.left for line in column.lines)
    return any(
        (min(abs(rule.left - left), abs(rule.left - start)) < 3 or abs(rule.right - right) < 3)
        and 2 * size < rule.right - rule.left < 0.6 * (right - left)
        and rule.top < block.lines[0].baseline
        and any(line.baseline < rule.top for line in page.lines)
        and not any(-size / 4 < rule.top - line.baseline < size / 2 for line in column.lines)
        and (block.lines[0].size < SMALLER * size or rule.top > 0.6 * page.height)
        for rule in page.rules
    )


def _kind(block: Block, body: BodyType, size: float, at_foot: bool) -> str:
    lines, column = block.lines, block.column
    text = " ".join(line.text for line in lines)
    scale = lines[0].size / size
    styles = {name for name, has in _STYLES.items() if all(map(has, lines))} - body.styles
    if body.above_rules and _is_under_rule(block, size):
        return FOOTNOTE
    if "monospaced" not in body.styles and 3 * sum(line.is_all("monospaced") for line in lines) > len(lines):
        return "program code"
    if LEADER.search(text):
        return "contents"
    # The first block of a column can be the end of a sentence from the column before.
    may_end_paragraph = lines[0] is column.lines[0] and ends_sentence(text) and "bold" not in styles
    if len(_LETTER.findall(text)) < 0.45 * len(text.replace(" ", "")) and not may_end_paragraph:
        return FORMULA
    centred = all(is_centred(line, column) for line in lines) and not _is_centred_verse(column)
    set_apart = scale < SMALLER or centred or bool(styles)
    if len(lines) <= 4 and _is_by_picture(block) and (set_apart or _CAPTION_LABEL.match(text)):
        return "caption"
    if scale < SMALLER:
        return _kind_of_small(block, body, scale, at_foot)
    if scale > _LARGER and len(lines) <= (3 if ends_sentence(text) else 6):
        return HEADING
    if len(lines) <= (4 if "bold" in styles else 2) and not may_end_paragraph and not _QUOTED.fullmatch(text):
        open_ended = not ends_sentence(text) and not text.endswith((",", ";", *HYPHENS))
        set_apart &= len(text) < _LONGEST_QUIET_HEADING and text[-1] != ":"
        loud = bool(styles & {"bold", "capitals"})
        set_apart |= len(lines) == 1 and is_displaced(lines[0], column) and not _is_centred_verse(column)
        short = block.passages[-1].slack > size
        # A whole sentence in bold or capitals is a heading only if it is short.
        if (open_ended and (loud or (set_apart and short))) or (loud and len(lines) == 1):
            return HEADING
    return TEXT


def _kind_of_small(block: Block, body: BodyType, scale: float, at_foot: bool) -> str:
    first = block.lines[0]
    if at_foot and (
        first.words[0].number or _NOTE_LABEL.match(first.text) or first.size not in body.quotation_sizes
    ):
        return FOOTNOTE
    if all(line.is_all("bold") for line in block.lines) and "bold" not in body.styles:
        return HEADING
    # Quotations and abstracts are set a little smaller, but are running text.
    quoted = scale > 0.79 and len(block.lines) > 1 and not _CAPTION_LABEL.match(first.text)
    left, right = block.column.margins
    return TEXT if quoted and max(line.width for line in block.lines) > (right - left) / 2 else "small print"


def _is_centred_verse(column: Column) -> bool:
    return 2 * sum(is_centred(line, column) for line in column.lines) > len(column.lines) > 5


def _is_by_picture(block: Block) -> bool:
    first, last, column = block.lines[0], block.lines[-1], block.column
    return not column.page.scanned and any(
        box.left < first.right
        and first.left < box.right
        and box.top < last.baseline + 1.5 * last.size
        and first.baseline < box.bottom + 3 * first.size
        # A frame or a tint around much of the page is no picture.
        and sum(box.top < line.baseline < box.bottom for line in column.lines) < 0.6 * len(column.lines)
        for box in column.page.pictures
    )
