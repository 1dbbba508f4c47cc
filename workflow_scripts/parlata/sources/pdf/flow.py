"""Run one language's passages together across columns and pages, and split them into sentences."""

from collections.abc import Iterator
from itertools import pairwise

from parlata.sources.bitext import Sentence, placed
from parlata.sources.pdf.hyphens import Vocabulary
from parlata.sources.pdf.page import Passage
from parlata.sources.pdf.passages import HYPHENS, LIST_LABEL
from parlata.text.sentences import ends_sentence, split_sentences


def sentences(passages: list[Passage], language: str) -> Iterator[Sentence]:
    vocabulary = Vocabulary((line for passage in passages for line in passage.lines), language)
    section = 0
    for paragraph in _paragraphs(passages):
        first = paragraph[0]
        section += first.heading_size > 1.12 * first.lines[0].size
        lines = [vocabulary.printed(line) for passage in paragraph for line in passage.lines]
        pages = [passage.column.page.label for passage in paragraph for _ in passage.lines]
        parts = [*(vocabulary.join(before, after) for before, after in pairwise(lines)), lines[-1]]
        texts = ["".join(parts)] if first.verse else split_sentences("".join(parts), language)
        for sentence in placed(texts, parts, pages):
            opens = sentence.opens_paragraph and not first.verse
            yield sentence._replace(opens_paragraph=opens, section=section, verse=first.verse)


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
    last, first = before.lines[-1], after.lines[0]
    # What looks like a heading in mid-sentence is a running head that does not recur.
    new_section = after.heading_size and (ends_sentence(last.text) or not first.text[0].islower())
    if new_section or first.has_initial or before.verse or after.verse:
        return False
    if last.text.endswith(HYPHENS):
        return True
    full = before.slack < first.first_word_width + last.size
    # Ragged lines can fall short by chance.
    nearly_full = before.slack < max(first.first_word_width + 3 * last.size, last.width / 4)
    if LIST_LABEL.match(first.text):
        return full and last.text[-1] not in ".,;:" and before.column is not after.column
    if before.column is after.column:
        return nearly_full and first.text[0].islower() and last.text[-1] not in ".;:)"
    if first.text[0].islower() and not first.opens_in_bold:
        return nearly_full or not ends_sentence(last.text)
    return nearly_full and not after.indented and not (first.opens_in_bold and not full)
