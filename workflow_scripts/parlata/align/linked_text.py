"""From a document's links to its pairs, and to the text that is left."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from parlata.align.link import Link, linked
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Languages, MonoText, Pair
from parlata.sources.bitext import GLOSSARY, Bitext, Sentence
from parlata.text.sentences import join_sentences

# A longer section is cut into stretches of this many sentences, so that a book can be split into sets.
_STRETCH = 150


def _parts(bitext: Bitext) -> list[str]:
    """The `document` of each of our sentences. It ignores links, so no threshold moves a held-out part."""
    sections = groupby(bitext.sides[0], lambda sentence: sentence.section)
    starts = (index % _STRETCH == 0 for _, section in sections for index, _ in enumerate(section))
    return [f"{bitext.name}#{part}" for part in accumulate(map(int, starts))]


def linked_pairs(bitext: Bitext, links: list[Link], languages: Languages) -> Iterator[Pair]:
    parts = _parts(bitext)
    for link in links:
        ours, theirs = (side[s.start : s.stop] for side, s in zip(bitext.sides, link[:2], strict=True))
        location = " | ".join(map(_place, (ours, theirs), bitext.units))
        flaws = (
            f"{sentence.flaw}: in the {code} side"
            for code, side in zip(languages, (ours, theirs), strict=True)
            for sentence in side
            if sentence.flaw
        )
        document, extra = parts[link.ours.start], {FLAW: next(flaws, "")}
        extra |= {"ocr": "yes"} if any(sentence.ocr for sentence in (*ours, *theirs)) else {}
        text, partner_text = map(_joined, (ours, theirs), bitext.units)
        yield Pair(text, partner_text, document, location, link.probability, extra)


def _joined(sentences: Sequence[Sentence], unit: str) -> str:
    """As the source has them: Chinese puts no space after a stop, but a new line or paragraph is one."""
    lines = [[sentences[0].text]]
    for before, sentence in pairwise(sentences):
        if sentence.opens_paragraph or (unit == "line" and sentence.first != before.last):
            lines.append([])
        lines[-1].append(sentence.text)
    return " ".join(map(join_sentences, lines))


def _place(sentences: Sequence[Sentence], unit: str) -> str:
    place = f"{unit} {_span(sentences[0].first, sentences[-1].last)}"
    numbers = [sentence.number for sentence in sentences if sentence.number]
    if not numbers:
        return place
    # A printed number is bare; the reader's own come with their name, as "row 12" does.
    name, _, first = numbers[0].rpartition(" ")
    return f"{place}, {name or 'no.'} {_span(first, numbers[-1].rpartition(' ')[2])}"


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first}-{last}"


def unlinked_text(
    bitext: Bitext, links: list[Link], languages: Languages, notes: Notes
) -> Iterator[MonoText]:
    """Our text is titled by its part, so that what is left of a held-out part stays out of training."""
    titles = _parts(bitext), [bitext.name] * len(bitext.sides[1])
    for code, side, used, title in zip(languages, bitext.sides, linked(links), titles, strict=True):
        left = [index for index, x in enumerate(side) if index not in used and x.flaw in ("", GLOSSARY)]
        notes.count(f"{code} sentences", "aligned", len(used))
        notes.count(f"{code} sentences", "no translation found", len(left))
        notes.count(f"{code} sentences", "misread", len(side) - len(used) - len(left))
        for name, indexes in groupby(left, title.__getitem__):
            yield MonoText(f"{name}/{code}", name, code, "\n".join(side[index].text for index in indexes))
