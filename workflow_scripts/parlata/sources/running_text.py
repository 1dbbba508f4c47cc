"""Sentences from the paragraphs of a document that is not a PDF."""

from collections.abc import Iterable, Iterator

from parlata.sources.bitext import Sentence, placed
from parlata.sources.paragraphs import Paragraph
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


def _share(times: tuple[float, float], start: float, end: float) -> tuple[float, float]:
    """The time of a part of a subtitle, which is spoken at an even pace."""
    shown, hidden = times
    return round(shown + start * (hidden - shown), 3), round(shown + end * (hidden - shown), 3)
