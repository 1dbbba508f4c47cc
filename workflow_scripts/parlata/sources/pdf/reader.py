"""Read a PDF into each language's sentences. Every step decides from the whole document."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from parlata.io.notes import Notes
from parlata.sources.bitext import GLOSSARY, UNKNOWN, Sentence
from parlata.sources.ocr.mending import mend_lines
from parlata.sources.pdf.columns import find_columns
from parlata.sources.pdf.contents import is_contents
from parlata.sources.pdf.flow import Printed, find_sentences
from parlata.sources.pdf.furniture import remove_furniture
from parlata.sources.pdf.glossaries import mark_glossaries
from parlata.sources.pdf.kinds import HEADING, TEXT, classify
from parlata.sources.pdf.layout import Layout, describe_layout
from parlata.sources.pdf.lines import remove_raised_marks
from parlata.sources.pdf.marginalia import clear_margins
from parlata.sources.pdf.margins import find_margins
from parlata.sources.pdf.numbering import forget_note_numbers
from parlata.sources.pdf.page import ILLEGIBLE, Page, Passage, lines_of, page_ranges
from parlata.sources.pdf.pages import UnreadableError, read_pages
from parlata.sources.pdf.passages import find_passages
from parlata.sources.pdf.scans import Ocr
from parlata.sources.pdf.turns import number_turns
from parlata.sources.sides import guess_warning, sides


class Reading(NamedTuple):
    sides: list[list[Sentence]]  # One for each language.
    layout: Layout


@contextmanager
def left_out_if_unreadable(path: Path, notes: Notes) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        notes.count("files", str(error))
        notes.warnings.append(f"{path} was left out: {error}.")
    else:
        notes.count("files", "read")


def read_pdf(
    path: Path,
    languages: Sequence[str],
    notes: Notes,
    first: str | None = None,
    ocr: Ocr | None = None,
    keep_glossaries: bool = False,
) -> Reading:
    """A file in one language or in two. All that is not running text is counted in `notes`."""
    ocr = ocr or Ocr()
    pages = read_pages(path, languages, ocr, notes)
    remove_furniture(pages)
    text = list(_running_text(_passages(pages), languages, first))
    streams = [[passage for own, passage in text if own == side] for side in range(len(languages))]
    if not text:
        raise UnreadableError(f"no running text in {' or '.join(languages)}")
    forget_note_numbers(pages, streams)
    for stream, language in zip(streams, languages, strict=True):
        mend_lines(lines_of(stream), ocr.known_texts(language))
    printed = number_turns(text, list(map(partial(find_sentences, pages=pages), streams, languages)))
    if len(languages) == 2 and not keep_glossaries:
        printed = mark_glossaries(printed)
        notes.warnings += _glossary_warning(path, printed)
    if len(languages) == 2 and all(printed) and not first:
        notes.warnings += guess_warning(str(path), languages, printed[0][0].sentence.text)
    notes.counts["lines"].update(reason for page in pages for reason, _ in page.left_out)
    notes.count("lines", TEXT, sum(len(passage.lines) for stream in streams for passage in stream))
    sentences = [[sentence for sentence, _ in side] for side in printed]
    return Reading(sentences, describe_layout(path, pages, languages, printed))


def _glossary_warning(path: Path, sides: list[list[Printed]]) -> Iterator[str]:
    if pages := {words[0][0].index for side in sides for x, words in side if x.flaw == GLOSSARY}:
        yield (
            f"{path}: pages {page_ranges(pages)} of the file hold a glossary in each language. Its pairs are "
            "less sure, so they are in rejected.tsv. To keep them, give the source 'keep_glossaries: true'."
        )


def _passages(pages: list[Page]) -> list[Passage]:
    for page in filter(is_contents, pages):
        page.remove("contents", page.lines)
    columns = find_columns(pages)
    remove_raised_marks(columns)
    for column in columns:
        clear_margins(column)
    columns = [column for column in columns if column.lines]
    find_margins(columns)
    passages = [passage for column in columns for passage in find_passages(column)]
    for passage in filter(_is_illegible, passages):
        passage.column.page.leave_out(ILLEGIBLE, passage.lines)
    return list(filterfalse(_is_illegible, passages))


def _is_illegible(passage: Passage) -> bool:
    return 2 * passage.text.count(UNKNOWN) > len(passage.text)


def _running_text(
    passages: list[Passage], languages: Sequence[str], first: str | None
) -> Iterator[tuple[int, Passage]]:
    """Every layout comes down to this: passages in reading order, each with its language."""
    heading_sizes = [0.0] * len(languages)
    for kind, block in classify(passages, _sides(passages, languages, first)):
        if kind == TEXT and block.side is not None:
            block.passages[0].heading_size, heading_sizes[block.side] = heading_sizes[block.side], 0
            yield from ((block.side, passage) for passage in block.passages)
            continue
        block.column.page.leave_out(kind, block.lines)
        if kind == HEADING and block.side is not None:
            heading_sizes[block.side] = max(heading_sizes[block.side], block.lines[0].size)


def _sides(passages: list[Passage], languages: Sequence[str], first: str | None) -> list[int | None]:
    if len(languages) == 1:
        return [0] * len(passages)
    firsts = [(passage.lines[0], passage.column.page) for passage in passages]
    on_right = [line.left > 0.42 * page.width for line, page in firsts]
    parities = [page.index % 2 for _, page in firsts]
    return sides(
        [passage.text for passage in passages],
        languages,
        [passage.column for passage in passages],
        list(zip(on_right, parities, strict=True)),
        [(line.face, round(line.size)) for line, _ in firsts],
        joints=[passage.joint for passage in passages],
        first=first,
    )
