"""Sentences from the paragraphs of a document that is not a PDF."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from parlata.io.notes import Notes
from parlata.sources.bitext import Sentence, placed
from parlata.sources.paragraphs import Paragraph
from parlata.sources.sides import guess_warning, sides
from parlata.text.sentences import split_sentences


def sentences_in(paragraphs: Iterable[Paragraph], language: str) -> Iterator[Sentence]:
    section = 0
    for paragraph in paragraphs:
        section += paragraph.heading
        text = paragraph.text
        texts = [text] if paragraph.whole else split_sentences(text, language)
        end = 0
        for sentence in placed(texts, [f"{line} " for line in paragraph.lines], paragraph.locations):
            start = text.index(sentence.text, end)
            end = start + len(sentence.text)
            times = _share(paragraph.times, start / len(text), end / len(text)) if paragraph.times else None
            yield sentence._replace(section=section, number=paragraph.number, times=times)


def bilingual_sentences(
    paragraphs: list[Paragraph], languages: Sequence[str], first: str | None, name: str, notes: Notes
) -> list[list[Sentence]]:
    """Each language's sentences. A table's row that holds both numbers them, as a verse would."""
    found = sides(
        [paragraph.text for paragraph in paragraphs],
        languages,
        [paragraph.column for paragraph in paragraphs],
        [paragraph.look for paragraph in paragraphs],
        joints=[None, *((a.column, a.look, b.column, b.look, b.heading) for a, b in pairwise(paragraphs))],
        first=first,
    )
    streams = [[x for x, side in zip(paragraphs, found, strict=True) if side == own] for own in (0, 1)]
    if None in found:
        notes.count("parts left out", "third language", found.count(None))
    if all(streams) and not first:
        notes.warnings += guess_warning(name, languages, streams[0][0].text)
    rows = {x.row for x in streams[0] if x.row} & {x.row for x in streams[1]}
    numbered = (
        (x._replace(number=f"row {x.row}") if x.row in rows and not x.number else x for x in stream)
        for stream in streams
    )
    return [list(sentences_in(stream, code)) for stream, code in zip(numbered, languages, strict=True)]


def _share(times: tuple[float, float], start: float, end: float) -> tuple[float, float]:
    """The time of a part of a subtitle, which is spoken at an even pace."""
    shown, hidden = times
    return round(shown + start * (hidden - shown), 3), round(shown + end * (hidden - shown), 3)
