"""Read one document, of any format and in one language or two, into sentences."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.config.formats import BILINGUAL, DOCUMENTS, PLAIN_TEXT, Format, Holds
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.bitext import Sentence
from parlata.sources.formats import plain
from parlata.sources.formats.kinds import format_of, leave_out, reader
from parlata.sources.pdf.layout import Layout
from parlata.sources.pdf.reader import left_out_if_unreadable, read_pdf
from parlata.sources.pdf.scans import Ocr
from parlata.sources.running_text import bilingual_sentences, sentences_in


class Document(NamedTuple):
    unit: str  # What its sentences' places count.
    sides: list[list[Sentence]]  # One for each language.
    layout: Layout | None = None  # Of its pages, if it has any.


def read_document(
    path: Path,
    languages: Sequence[str],
    notes: Notes,
    first: str | None = None,
    one_sentence_per_line: bool = False,
    ocr: Ocr | None = None,
    keep_glossaries: bool = False,
) -> Document | None:
    """A file that cannot be read is left out and named in `notes`, so that the others go on."""
    try:
        kind = format_of(path, BILINGUAL if len(languages) == 2 else DOCUMENTS)
        if kind.holds is not Holds.PAGES:
            return _text(path, kind, languages, notes, first, one_sentence_per_line)
    except ParlataError as error:
        leave_out([str(error)], notes)
        return None
    with left_out_if_unreadable(path, notes):
        return Document(kind.unit, *read_pdf(path, languages, notes, first, ocr, keep_glossaries))
    return None


def _text(
    path: Path, kind: Format, languages: Sequence[str], notes: Notes, first: str | None, by_line: bool
) -> Document:
    read = plain.read_unwrapped if by_line and kind is PLAIN_TEXT else reader(kind).read_text
    paragraphs = list(read(path, notes))
    notes.count("files", "read")
    if len(languages) == 2:
        return Document(kind.unit, bilingual_sentences(paragraphs, languages, first, str(path), notes))
    return Document(kind.unit, [list(sentences_in(paragraphs, languages[0]))])
