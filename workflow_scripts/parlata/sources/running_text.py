"""Sentences from the paragraphs of a document that is not a PDF."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from parlata.io.notes import Notes
from parlata.sources.bitext import Sentence, placed
from parlata.sources.paragraphs import Paragraph
from parlata.sources.side_by_side import in_columns, shared_numbers
from parlata.sources.sides import guess_warning, sides
from parlata.text.sentences import ends_sentence, split_sentences


def sentences_in(paragraphs: Iterable[Paragraph], language: str) -> Iterator[Sentence]:
    section, block = 0, None
    for paragraph in paragraphs:
        section += paragraph.heading
        text = paragraph.text
        texts = [text] if paragraph.whole else split_sentences(text, language)
        end = 0
        for sentence in placed(texts, [f"{line} " for line in paragraph.lines], paragraph.locations):
            start = text.index(sentence.text, end)
            end = start + len(sentence.text)
            times = _share(paragraph.times, start / len(text), end / len(text)) if paragraph.times else None
            yield sentence._replace(
                opens_paragraph=sentence.opens_paragraph and paragraph.locations[0] != block,
                section=section,
                verse=paragraph.is_line and not ends_sentence(sentence.text),
                number=paragraph.number,
                times=times,
            )
        block = paragraph.locations[0] if paragraph.is_line else None


def bilingual_sentences(
    paragraphs: list[Paragraph], languages: Sequence[str], first: str | None, name: str, notes: Notes
) -> list[list[Sentence]]:
    """Each language's sentences."""
    paragraphs = in_columns(paragraphs)
    found = sides(
        [paragraph.text for paragraph in paragraphs],
        languages,
        [paragraph.column for paragraph in paragraphs],
        [paragraph.look for paragraph in paragraphs],
        joints=[None, *((a.column, a.look, b.column, b.look, b.heading) for a, b in pairwise(paragraphs))],
        first=first,
    )
    numbers = zip(paragraphs, shared_numbers(paragraphs, found), strict=True)
    numbered = [x._replace(number=x.number or number) for x, number in numbers]
    streams = [[x for x, side in zip(numbered, found, strict=True) if side == own] for own in (0, 1)]
    if None in found:
        notes.count("parts left out", "third language", found.count(None))
    if all(streams) and not first:
        notes.warnings += guess_warning(name, languages, streams[0][0].text)
    return [list(sentences_in(stream, code)) for stream, code in zip(streams, languages, strict=True)]


def _share(times: tuple[float, float], start: float, end: float) -> tuple[float, float]:
    """The time of a part of a subtitle, which is spoken at an even pace."""
    shown, hidden = times
    return round(shown + start * (hidden - shown), 3), round(shown + end * (hidden - shown), 3)
