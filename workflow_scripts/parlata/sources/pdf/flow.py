"""Run one language's passages together across columns and pages, and split them into sentences."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from parlata.sources.bitext import UNKNOWN, Sentence
from parlata.sources.pdf.hyphens import Vocabulary
from parlata.sources.pdf.lines import with_words
from parlata.sources.pdf.numbering import take_out_numbers
from parlata.sources.pdf.page import Joint, Line, Page, Passage, Word, lines_of
from parlata.sources.pdf.paragraphs import Paragraph, find_paragraphs
from parlata.sources.pdf.passages import is_turnover
from parlata.text.sentences import split_sentences

_LONGEST_VERSE = 3000  # Characters. A number holds until the next one, unless that is further off.


class Printed(NamedTuple):
    """A sentence, and the words that it was printed in."""

    sentence: Sentence
    words: list[tuple[Page, Word]]


def find_sentences(passages: list[Passage], language: str, pages: list[Page]) -> list[Printed]:
    paragraphs = find_paragraphs(passages, pages)
    take_out_numbers([paragraph.passages for paragraph in paragraphs])
    for passage in passages:
        passage.lines[1:] = [x for line in passage.lines[1:] for x in _without_bracket(line, passage)]
    vocabulary = Vocabulary(lines_of(passages), language)
    found, section = [], 0
    for paragraph in paragraphs:
        first = paragraph.passages[0]
        section += first.heading_size > 1.12 * first.lines[0].size
        found += [
            Printed(sentence._replace(section=section), words)
            for sentence, words in _sentences(paragraph, vocabulary, language)
        ]
    return _numbered(found)


def _without_bracket(line: Line, passage: Passage) -> Iterator[Line]:
    if is_turnover(line) and line.start > passage.lines[0].start + line.size:
        line.words[0].text = line.words[0].text[1:]
        yield from with_words(line, [word for word in line.words if word.text])
    else:
        yield line


def _sentences(paragraph: Paragraph, vocabulary: Vocabulary, language: str) -> Iterator[Printed]:
    first = paragraph.passages[0]
    words = [(x.column.page, word) for x in paragraph.passages for line in x.lines for word in line.words]
    parts = vocabulary.joined(lines_of(paragraph.passages))
    text, ends = "".join(parts), list(accumulate(map(len, parts)))
    is_verse = first.verse and len(paragraph.passages) == 1
    texts, end = [text] if is_verse else split_sentences(text, language), 0
    for index, own in enumerate(texts):
        start = text.index(own, end)
        end = start + len(own)
        printed = words[bisect_right(ends, start) : bisect_left(ends, end) + 1]
        is_cut = (paragraph.starts_cut and not index) or (paragraph.ends_cut and index == len(texts) - 1)
        doubtful = sum(word.doubtful for _, word in printed) > 0.2 * len(printed)
        flaws = {"unknown_glyph": UNKNOWN in own, "fragment": is_cut, "doubtful_ocr": doubtful}
        sentence = Sentence(
            unicodedata.normalize("NFC", own),
            first=printed[0][0].label,
            last=printed[-1][0].label,
            opens_paragraph=not index and (not is_verse or first.joint >= Joint.BLOCK),
            verse=is_verse,
            ocr=any(word.readings or word.face.hidden for _, word in printed),
            flaw=next((flaw for flaw, found in flaws.items() if found), ""),
        )
        yield Printed(sentence, printed)


def _numbered(found: list[Printed]) -> list[Printed]:
    """Give each sentence the number of the verse or paragraph in which it starts."""
    numbers = [""] * len(found)
    offsets = list(accumulate((len(x.sentence.text) for x in found), initial=0))
    marks = list(_marks(found))
    for (start, number), (stop, _) in pairwise([*marks, (len(found), "")]):
        reaches_next = offsets[stop] - offsets[start] < _LONGEST_VERSE and stop < len(found)
        for index in range(start, stop):
            if index > start and found[index].sentence.opens_paragraph and not reaches_next:
                break
            numbers[index] = number
    return [x._replace(sentence=x.sentence._replace(number=n)) for x, n in zip(found, numbers, strict=True)]


def _marks(found: list[Printed]) -> Iterator[tuple[int, str]]:
    """Each number, with the first sentence that starts under it."""
    chapter, last = "", 0
    for index, (sentence, words) in enumerate(found):
        for position, (_, word) in enumerate(words):
            # A translation's lines of verse match the original's. Its lines of prose do not.
            number = word.number or (word.line_number if sentence.verse else "")
            if not number and not word.chapter:
                continue
            number = number or "1"
            value = int(number) if number.isdecimal() else last
            # If the count starts again with no new chapter, it is another count.
            chapter, last = word.chapter or (chapter if value >= last else ""), value
            yield index + bool(position), f"{chapter}:{number}" if chapter else number
