"""Align a shard of a `journal` or `documents` source, and keep what is left as monolingual text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, groupby
from pathlib import Path

from parlata.align.cache import open_encoder
from parlata.align.monotonic.aligner import Aligner, linked
from parlata.align.monotonic.candidates import Link
from parlata.align.monotonic.word_vectors import WordVectors
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.io.files import read_json
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Languages, MonoText, Pair, pair_writer, write_mono
from parlata.runtime.progress import progress
from parlata.sources.bitext import Bitext, Sentence, read_bitexts

# A longer section is cut into stretches of this many sentences, so that a book can be split into sets.
_STRETCH = 150


@contextmanager
def open_aligner(
    encoder: Path, scale: Path, cache: Path, languages: Languages, threads: int
) -> Iterator[Aligner]:
    with open_encoder(encoder, cache, threads) as model:
        yield Aligner(model, WordVectors(encoder), Scale(**read_json(scale)), languages)


def align_translations(
    sentences: Path,
    reading: Path,
    encoder: Path,
    scale: Path,
    cache: Path,
    languages: Languages,
    thresholds: Thresholds,
    links: Path,
    mono: Path,
    notes: Path,
    threads: int,
) -> None:
    noted = Notes.read([reading])
    unaligned: list[MonoText] = []
    with (
        open_aligner(encoder, scale, cache, languages, threads) as aligner,
        pair_writer(links, languages, [FLAW]) as write,
    ):
        for bitext in progress(read_bitexts(sentences), "Aligning", unit=" documents"):
            found = aligner.align(bitext.sides, thresholds)
            for pair in _pairs(bitext, found, languages):
                write(pair)
            noted.count("links", "written", len(found))
            unaligned += _unaligned(bitext, found, languages, noted)
            if not found:
                empty = [code for code, side in zip(languages, bitext.sides, strict=True) if not side]
                cause = f"it has no text in {' or '.join(empty)}" if empty else "its texts do not match"
                noted.warnings.append(f"{bitext.name} gave no pairs: {cause}.")
    write_mono(mono, unaligned)
    noted.write(notes)


def _parts(bitext: Bitext) -> list[str]:
    """The `document` of each of our sentences. It ignores links, so no threshold moves a held-out part."""
    sections = groupby(bitext.sides[0], lambda sentence: sentence.section)
    starts = (index % _STRETCH == 0 for _, section in sections for index, _ in enumerate(section))
    return [f"{bitext.name}#{part}" for part in accumulate(map(int, starts))]


def _pairs(bitext: Bitext, links: list[Link], languages: Languages) -> Iterator[Pair]:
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
        yield Pair(_joined(ours), _joined(theirs), document, location, link.probability, extra)


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _place(sentences: Sequence[Sentence], unit: str) -> str:
    place = f"{unit} {_span(sentences[0].first, sentences[-1].last)}"
    numbers = [sentence.number for sentence in sentences if sentence.number]
    return f"{place}, no. {_span(numbers[0], numbers[-1])}" if numbers else place


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first}-{last}"


def _unaligned(bitext: Bitext, links: list[Link], languages: Languages, notes: Notes) -> Iterator[MonoText]:
    """Our text is titled by its part, so that what is left of a held-out part stays out of training."""
    titles = _parts(bitext), [bitext.name] * len(bitext.sides[1])
    for code, side, used, title in zip(languages, bitext.sides, linked(links), titles, strict=True):
        left = [index for index, x in enumerate(side) if index not in used and not x.flaw]
        notes.count(f"{code} sentences", "aligned", len(used))
        notes.count(f"{code} sentences", "no translation found", len(left))
        notes.count(f"{code} sentences", "misread", len(side) - len(used) - len(left))
        for name, indexes in groupby(left, title.__getitem__):
            yield MonoText(f"{name}/{code}", name, code, "\n".join(side[index].text for index in indexes))
