"""Run one language's passages together across columns and pages, and split them into sentences."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from parlata.sources.bitext import Sentence
from parlata.sources.pdf.hyphens import Vocabulary
from parlata.sources.pdf.page import Passage
from parlata.sources.pdf.passages import HYPHENS, LIST_LABEL
from parlata.text.sentences import ends_sentence, split_sentences


def sentences(passages: list[Passage], language: str) -> Iterator[Sentence]:
    vocabulary = Vocabulary(line for passage in passages for line in passage.lines)
    section = 0
    for paragraph in _paragraphs(passages):
        first = paragraph[0]
        section += first.heading_size > 1.12 * first.lines[0].size
        lines = [vocabulary.printed(line) for passage in paragraph for line in passage.lines]
        pages = [passage.column.page.label for passage in paragraph for _ in passage.lines]
        parts = [*(vocabulary.join(before, after) for before, after in pairwise(lines)), lines[-1]]
        ends = list(accumulate(map(len, parts)))
        start = 0
        for text in ["".join(parts)] if first.verse else split_sentences("".join(parts), language):
            span = (pages[bisect_right(ends, position)] for position in (start, start + len(text) - 1))
            yield Sentence(text, next(span), next(span), start == 0 and not first.verse, section)
            start += len(text) + 1


def _paragraphs(passages: list[Passage]) -> list[list[Passage]]:
    paragraphs: list[list[Passage]] = []
    for passage in passages:
        if paragraphs and _continues(paragraphs[-1][-1], passage):
            paragraphs[-1].append(passage)
        else:
            paragraphs.append([passage])
    return paragraphs


def _continues(before: Passage, after: Passage) -> bool:
    """Whether a paragraph was only interrupted: by a column's end, a picture or a note."""
    ending, opening = before.lines[-1].text, after.lines[0].text
    if after.heading_size or after.lines[0].has_initial or before.verse or after.verse:
        return False
    if ending.endswith(HYPHENS):
        return True
    if LIST_LABEL.match(opening) and (ending[-1] in ".,;:" or after.indented or not before.fills_last_line):
        return False
    if before.column is after.column:
        return before.fills_last_line and opening[0].islower() and ending[-1] not in ".;:)"
    if opening[0].islower():
        return before.fills_last_line or not ends_sentence(ending)
    return before.fills_last_line and not after.indented
