"""Tell a column's running text from its headings, notes, captions and tables."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

import regex

from parlata.sources.pdf.contents import LEADER
from parlata.sources.pdf.page import Column, Line, Style, usual_style
from parlata.text.sentences import ends_sentence

TEXT, HEADING = "running text", "heading"
_CAPTION_LABEL = regex.compile(r"\p{Lu}\p{L}{2,11}\.? \d{1,3}(?:\.\d+)?(?:[.:]| [-–—]) \p{Lu}")
_NOTE_LABEL = regex.compile(r"[\[(]?\d{1,3}[\]).]? |[*†‡]")
_SMALLER, _LARGER = 0.93, 1.12


def classify(column: Column, style: Style) -> list[tuple[str, list[Line]]]:
    """The column's blocks, from the top, each with what it is."""
    size = _body_size(column, style.size)
    blocks = list(_blocks(column.lines))
    last_body = max((line.baseline for line in column.lines if line.size >= _SMALLER * size), default=0)
    body = [line for line in column.lines if _SMALLER <= line.size / size <= _LARGER] or column.lines
    notes_from = _footnote_rule(column, size)

    def kind(block: list[Line]) -> str:
        if block[0].baseline > notes_from:
            return "footnote"
        if not style.monospaced and 3 * sum(line.monospaced for line in block) > len(block):
            return "program code"
        return _kind(block, column, body, size, at_foot=block[0].baseline > last_body)

    return [(kind(block), block) for block in blocks]


def _footnote_rule(column: Column, size: float) -> float:
    """The y of a short line that starts at the margin, low on the page, and underlines nothing."""
    left, right = min(line.left for line in column.lines), max(line.right for line in column.lines)
    found = (
        rule.top
        for rule in column.page.rules
        if abs(rule.left - left) < 3
        and 2 * size < rule.right - rule.left < 0.6 * (right - left)
        and rule.top > 0.6 * column.page.height
        and not any(-size / 4 < rule.top - line.baseline < size / 2 for line in column.lines)
    )
    return max(found, default=column.page.height)


def _body_size(column: Column, document_size: float) -> float:
    """An article or a language may be set in a size of its own. So are notes that run under two columns."""
    lines = column.lines
    if lines[0].baseline > 0.6 * column.page.height:
        return document_size
    if sum(_SMALLER <= line.size / document_size <= _LARGER for line in lines) >= min(2, len(lines)):
        return document_size
    own = usual_style(lines).size
    return (
        own if 0.78 < own / document_size < 1.4 and sum(x.size == own for x in lines) > 3 else document_size
    )


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines in one size and weight, with no extra space between them."""
    steps = [(after.baseline - before.baseline) / after.size for before, after in pairwise(lines)]
    leading = median_low(sorted(steps)[: len(steps) // 2 + 1]) if len(steps) > 2 else 1.3
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    block = lines[:1]
    for (before, line), step in zip(pairwise(lines), steps, strict=True):
        runs_on = before.text.endswith(("-", "\u00ad")) or line.text[0].islower()
        emphases = [
            (x.bold, _in_capitals(x), x.italic and _is_centred(x, left, right)) for x in (before, line)
        ]
        # After a line that is full and in mid-sentence, a change of style is only emphasis.
        paused = ends_sentence(before.text) or before.right + line.first_word_width + line.size < right
        if (
            step > min(max(leading, 1.1) * 1.22, 2.6)
            or not _SMALLER <= line.size / before.size <= 1 / _SMALLER
            or line.has_initial
            or (emphases[0] != emphases[1] and paused and not runs_on)
            or LEADER.search(before.text)
        ):
            yield block
            block = []
        block.append(line)
    yield block


def _in_capitals(line: Line) -> bool:
    return line.text.isupper() and sum(map(str.isalpha, line.text)) > 3


def _kind(block: list[Line], column: Column, body: list[Line], size: float, at_foot: bool) -> str:
    text = " ".join(line.text for line in block)
    scale = block[0].size / size
    left, right = min(line.left for line in body), max(line.right for line in body)
    if LEADER.search(text):
        return "contents"
    if sum(map(str.isalpha, text)) < 0.45 * len(text.replace(" ", "")) and not _may_end_paragraph(
        block, column
    ):
        return "table or formula"
    centred = all(_is_centred(line, left, right) for line in block)
    set_apart = scale < _SMALLER or centred or _differs(block, body)
    if len(block) <= 4 and _is_by_picture(block, column) and (set_apart or _CAPTION_LABEL.match(text)):
        return "caption"
    if scale < _SMALLER:
        if at_foot and (
            scale < 0.85 or _NOTE_LABEL.match(text) or block[0].baseline > 0.7 * column.page.height
        ):
            return "footnote"
        # Quotations and abstracts are set a little smaller, but are running text.
        quoted = scale > 0.79 and len(block) > 1 and not _CAPTION_LABEL.match(text)
        return TEXT if quoted and max(line.width for line in block) > (right - left) / 2 else "small print"
    if scale > _LARGER and (len(block) <= 3 or not ends_sentence(text)):
        return HEADING
    if len(block) <= 2 and not _may_end_paragraph(block, column):
        open_ended = not ends_sentence(text) and text[-1] not in ",;-\u00ad"
        # A whole sentence in bold or capitals is a heading only if it is short.
        loud = block[0].bold > body[len(body) // 2].bold or all(map(_in_capitals, block))
        short = block[-1].right < right - size
        if (open_ended and (loud or (set_apart and short))) or (loud and len(block) == 1):
            return HEADING
    return TEXT


def _may_end_paragraph(block: list[Line], column: Column) -> bool:
    """The first block of a column can be the end of a sentence from the column before."""
    return block[0] is column.lines[0] and ends_sentence(block[-1].text) and not block[0].bold


def _is_centred(line: Line, left: float, right: float) -> bool:
    return line.left - left > line.size and abs((line.left - left) - (right - line.right)) < line.size


def _differs(block: list[Line], body: list[Line]) -> bool:
    """Whether the block is bold, italic or in capitals where most of the column is not."""
    return any(
        all(map(style, block)) and 2 * sum(map(style, body)) < len(body)
        for style in (lambda line: line.bold, lambda line: line.italic, _in_capitals)
    )


def _is_by_picture(block: list[Line], column: Column) -> bool:
    first, last = block[0], block[-1]
    return not column.page.scanned and any(
        box.left < first.right
        and first.left < box.right
        and box.top < last.baseline + 1.5 * last.size
        and first.baseline < box.bottom + 3 * first.size
        # A frame or a tint around much of the page is no picture.
        and sum(box.top < line.baseline < box.bottom for line in column.lines) < 0.6 * len(column.lines)
        for box in column.page.pictures
    )
