"""Join one language's passages into paragraphs, and find those that have lost their start or their end."""

from dataclasses import dataclass
from itertools import pairwise

import regex

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.margins import HYPHENS, next_word_width
from parlata.sources.pdf.numbering import opens_with_label
from parlata.sources.pdf.page import FORMULA, LOSSES, THIRD_LANGUAGE, Joint, Line, Page, Passage, box_of
from parlata.text.sentences import ends_sentence

_PAUSE = regex.compile(r"(?r)(?:[^\P{Terminal_Punctuation},،、፣]|[…–—])[\p{Pe}\p{Pf}\p{Pi}\"' ]*")
_GAPS = (*LOSSES, THIRD_LANGUAGE, FORMULA)  # What may have been part of a sentence.
_PROSE = 0.8  # The share of paragraphs that end with a stop, in a text whose paragraphs are meant to.


@dataclass
class Paragraph:
    passages: list[Passage]
    starts_cut: bool = False
    ends_cut: bool = False


def find_paragraphs(passages: list[Passage], pages: list[Page]) -> list[Paragraph]:
    is_prose = _is_prose(passages)
    paragraphs = [Paragraph(passages[:1])] if passages else []
    for before, passage in pairwise(passages):
        if _is_open(before) and _lost_between(before, passage, pages):
            paragraphs[-1].ends_cut = not before.verse
            paragraphs.append(Paragraph([passage], starts_cut=not before.verse))
        elif _continues(before, passage, is_prose):
            paragraphs[-1].passages.append(passage)
        else:
            paragraphs.append(Paragraph([passage]))
    # Some editions start every sentence in lower case.
    capitalised = sum(x.passages[0].text[0].islower() for x in paragraphs) < 0.1 * len(paragraphs) + 1
    introduced = False
    for paragraph in paragraphs:
        first, last = paragraph.passages[0], paragraph.passages[-1]
        paragraph.starts_cut |= is_prose and capitalised and not introduced and _opens_midway(first)
        is_full = not last.verse and last.slack < 2 * last.lines[-1].size
        broken_word = last.text.endswith(HYPHENS) and last.text[-2:-1].isalpha()
        paragraph.ends_cut |= broken_word or (is_prose and is_full and _is_open(last))
        introduced = last.text[-1] in ":;" or last.verse
    return paragraphs


def _is_open(passage: Passage) -> bool:
    return not ends_sentence(text := passage.lines[-1].text) and not _PAUSE.match(text)


def _opens_midway(passage: Passage) -> bool:
    line = passage.lines[0]
    is_item = line.words[0].number or opens_with_label(line) or _has_headword(line)
    return line.text[0].islower() and not (is_item or passage.verse)


def _has_headword(line: Line) -> bool:
    return line.words[0].face.bold > line.face.bold


def _lost_between(before: Passage, after: Passage, pages: list[Page]) -> bool:
    """Whether a page or a line that could not be read stands where the sentence would have gone on."""
    page, last = before.column.page, before.lines[-1]
    next_page, first = after.column.page, after.lines[0]
    between = (x for x in pages[page.index + 1 : next_page.index] if not x.lines)
    if any(reason in LOSSES for x in between for reason, _ in x.left_out):
        return True
    if before.slack > last.width / 2:
        return False
    return _has_gap(page, last, last.baseline, last.baseline + 1.8 * last.size) or _has_gap(
        next_page, first, first.baseline - 1.8 * first.size, first.baseline
    )


def _has_gap(page: Page, line: Line, top: float, bottom: float) -> bool:
    return any(
        top + 1 < words[0].baseline < bottom - 1
        and (box := box_of(words)).left < line.right
        and line.left < box.right
        for reason, words in page.left_out
        if reason in _GAPS
    )


def _is_prose(passages: list[Passage]) -> bool:
    """Whether the author ends paragraphs at the ends of sentences, as opposed to verses or clauses."""
    ended = [x for x in passages if not x.verse and x.slack > 3 * x.lines[-1].size]
    in_verse = sum(len(x.text) for x in passages if x.verse)
    closed = sum(not _is_open(x) and x.text[-1] != ";" for x in ended)
    return closed >= _PROSE * len(ended) and 2 * in_verse < sum(len(x.text) for x in passages)


def _continues(before: Passage, after: Passage, is_prose: bool) -> bool:
    """Whether a paragraph was only interrupted: by a column's end, a picture or the other language."""
    last, first = before.lines[-1], after.lines[0]
    same_column = before.column is after.column
    if after.joint is Joint.LINE and same_column:
        lines = after.column.lines
        return lines[lines.index(first) - 1] is last
    is_open, in_lower_case = _is_open(before), first.text[0].islower()
    full = before.slack < next_word_width(first) + last.size
    # Ragged lines can fall short by chance.
    nearly_full = before.slack < max(next_word_width(first) + 3 * last.size, last.width / 4)
    wrapped = full or (nearly_full and last.text[-1].isalpha())
    # In a script with no capitals, only the full line says that the sentence goes on.
    runs_on = in_lower_case or (full and first.text[0].isalpha() and not first.text[0].isupper())
    # What looks like a heading in mid-sentence is a running head that does not recur.
    if first.has_initial or (after.heading_size and not (is_open and (in_lower_case or full))):
        return False
    if opens_with_label(first):
        return full and is_open and last.text[-1] != "," and not same_column
    if last.text.endswith(HYPHENS) or (last.text.endswith(UNKNOWN) and in_lower_case):
        return True
    if before.verse or after.verse:
        # One short line does not make verse of a sentence, in a book of prose.
        is_stray = is_prose and max(before.verses, after.verses) < 3
        return is_open and in_lower_case and (is_stray or (full and not same_column))
    if same_column:
        return is_open and runs_on and (is_prose or (wrapped and last.text[-1] != ","))
    if _has_headword(first):
        return full and (not after.indented or (is_open and runs_on))
    if in_lower_case:
        return (nearly_full or not ends_sentence(last.text)) if is_prose else wrapped
    return (is_open and runs_on) or (nearly_full and not after.indented)
