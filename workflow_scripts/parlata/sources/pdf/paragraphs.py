"""Join one language's passages into paragraphs, and find those that have lost their start or their end."""

from dataclasses import dataclass
from itertools import pairwise

import regex

from parlata.sources.pdf.margins import HYPHENS, next_word_width
from parlata.sources.pdf.numbering import opens_with_label
from parlata.sources.pdf.page import Joint, Passage
from parlata.text.sentences import ends_sentence

_PAUSE = regex.compile(r"(?r)(?:[^\P{Terminal_Punctuation},،、፣]|[…–—])[\p{Pe}\p{Pf}\p{Pi}\"' ]*")
_PROSE = 0.8  # The share of paragraphs that end with a stop, in a text whose paragraphs are meant to.


@dataclass
class Paragraph:
    passages: list[Passage]
    starts_cut: bool = False
    ends_cut: bool = False


def find_paragraphs(passages: list[Passage]) -> list[Paragraph]:
    is_prose = _is_prose(passages)
    paragraphs = [Paragraph(passages[:1])] if passages else []
    for before, passage in pairwise(passages):
        if _continues(before, passage, is_prose):
            paragraphs[-1].passages.append(passage)
        else:
            paragraphs.append(Paragraph([passage]))
    # Some editions start every sentence in lower case.
    capitalised = sum(x.passages[0].text[0].islower() for x in paragraphs) < 0.1 * len(paragraphs) + 1
    introduced = False
    for paragraph in paragraphs:
        first, last = paragraph.passages[0], paragraph.passages[-1]
        opens_midway = first.text[0].islower() and not (
            first.lines[0].words[0].face.bold or introduced or first.verse or _is_labelled(first)
        )
        paragraph.starts_cut = is_prose and capitalised and opens_midway
        is_full = not last.verse and last.slack < 2 * last.lines[-1].size
        broken_word = last.text.endswith(HYPHENS) and last.text[-2:-1].isalpha()
        paragraph.ends_cut = broken_word or (is_prose and is_full and _is_open(last))
        introduced = last.text[-1] in ":;" or last.verse
    return paragraphs


def _is_open(passage: Passage) -> bool:
    return not ends_sentence(text := passage.lines[-1].text) and not _PAUSE.match(text)


def _is_labelled(passage: Passage) -> bool:
    return bool(passage.lines[0].words[0].number) or opens_with_label(passage.lines[0])


def _is_prose(passages: list[Passage]) -> bool:
    """Whether the author ends paragraphs at the ends of sentences, as opposed to verses or clauses."""
    ended = [x for x in passages if not x.verse and x.slack > 3 * x.lines[-1].size]
    in_verse = sum(len(x.text) for x in passages if x.verse)
    closed = sum(not _is_open(x) and x.text[-1] != ";" for x in ended)
    return closed >= _PROSE * len(ended) and 2 * in_verse < sum(len(x.text) for x in passages)


def _continues(before: Passage, after: Passage, is_prose: bool) -> bool:
    """Whether a paragraph was only interrupted: by a column's end, a picture or the other language."""
    last, first = before.lines[-1], after.lines[0]
    if after.joint is Joint.LINE and before.column is after.column:
        lines = after.column.lines
        return lines[lines.index(first) - 1] is last
    is_open, in_lower_case = _is_open(before), first.text[0].islower()
    full = before.slack < next_word_width(first) + last.size
    # Ragged lines can fall short by chance.
    nearly_full = before.slack < max(next_word_width(first) + 3 * last.size, last.width / 4)
    goes_on = full or (nearly_full and last.text[-1].isalpha())
    # What looks like a heading in mid-sentence is a running head that does not recur.
    if first.has_initial or (after.heading_size and not (is_open and (in_lower_case or full))):
        return False
    if last.text.endswith(HYPHENS) and not opens_with_label(first):
        return True
    if opens_with_label(first):
        return full and is_open and last.text[-1] != "," and before.column is not after.column
    if before.verse or after.verse:
        # One short line does not make verse of a sentence, in a book of prose.
        is_stray = is_prose and max(before.verses, after.verses) < 3
        return is_open and in_lower_case and (is_stray or (full and before.column is not after.column))
    if before.column is after.column:
        runs_on = in_lower_case or (first.text[0].isalpha() and not first.text[0].isupper() and full)
        return is_open and runs_on and (is_prose or (goes_on and last.text[-1] != ","))
    if in_lower_case and not first.words[0].face.bold > first.face.bold:
        return not ends_sentence(last.text) or nearly_full if is_prose else goes_on
    if is_open and full and first.text[0].isalpha() and not first.text[0].isupper():
        return True
    return nearly_full and not after.indented and (full or not first.words[0].face.bold > first.face.bold)
