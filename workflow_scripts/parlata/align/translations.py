"""Align a shard of a `journal` or `documents` source, and keep what is left as monolingual text."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from parlata.align.cache import open_encoder
from parlata.align.monotonic.aligner import Aligner
from parlata.align.monotonic.candidates import Link
from parlata.align.monotonic.encoding import PairEncoder
from parlata.align.monotonic.moved import linked
from parlata.align.monotonic.states import StateCache
from parlata.align.monotonic.word_vectors import WordVectors
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.io.files import read_json, write_json
from parlata.io.notes import Notes
from parlata.io.tables import (
    FLAW,
    Languages,
    MonoText,
    Pair,
    pair_writer,
    read_pairs,
    write_mono,
    write_pairs,
)
from parlata.lexicon.learning import word_pairs
from parlata.lexicon.lexicon import Lexicon
from parlata.sources.bitext import GLOSSARY, Bitext, Sentence, read_bitexts
from parlata.text.sentences import join_sentences

# A longer section is cut into stretches of this many sentences, so that a book can be split into sets.
_STRETCH = 150
_DRAFTED = Thresholds(confidence=0.7)


@contextmanager
def open_aligner(
    encoder: Path,
    scale: Path,
    cache: Path,
    languages: Languages,
    threads: int,
    lexicon: Lexicon | None = None,
) -> Iterator[Aligner]:
    with (
        open_encoder(encoder, cache, threads) as model,
        closing(sqlite3.connect(cache, timeout=60)) as database,
    ):
        paired = PairEncoder(StateCache(model, database), languages, Scale(**read_json(scale)))
        yield Aligner(WordVectors(encoder), paired, lexicon or Lexicon())


def others_lexicon(lexicon: Path | None, draft: Path | None) -> Lexicon:
    """The source's lexicon without one shard's draft, whose links would vouch for themselves."""
    learned = Lexicon.read(lexicon) if lexicon else Lexicon()
    return learned.without(word_pairs(read_pairs(draft))) if draft else learned


def draft_alignment(
    sentences: Path, encoder: Path, languages: Languages, thresholds: Thresholds, draft: Path, finished: Path
) -> None:
    """The sure links that a shard gives by itself, with no run of the encoder. They teach the others.

    If it has nothing to learn from them in turn, `finished` gets its whole alignment.
    """
    bitexts = list(read_bitexts(sentences))
    swept = Aligner(WordVectors(encoder)).sweep([bitext.sides for bitext in bitexts], [_DRAFTED, thresholds])
    rows = [
        [(x.ours.start, x.ours.stop, x.theirs.start, x.theirs.stop, x.probability) for x in links]
        for _, links in swept.alignments
    ]
    write_json(finished, rows if swept.is_sure else [])
    pairs = (
        pair
        for bitext, (links, _) in zip(bitexts, swept.alignments, strict=True)
        for pair in _pairs(bitext, links, languages)
    )
    write_pairs(draft, languages, (pair for pair in pairs if not pair.extra[FLAW]), [FLAW])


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
    lexicon: Path | None = None,
    draft: Path | None = None,
    finished: Path | None = None,
) -> None:
    noted, bitexts = Notes.read([reading]), list(read_bitexts(sentences))
    alignments = [
        [
            Link(range(top, bottom), range(left, right), probability)
            for top, bottom, left, right, probability in rows
        ]
        for rows in (read_json(finished) if finished else ())
    ]
    if not alignments:
        with open_aligner(
            encoder, scale, cache, languages, threads, others_lexicon(lexicon, draft)
        ) as aligner:
            alignments = aligner.align([bitext.sides for bitext in bitexts], thresholds)
    unaligned: list[MonoText] = []
    scanned = any(sentence.ocr for bitext in bitexts for side in bitext.sides for sentence in side)
    with pair_writer(links, languages, [FLAW, "ocr"] if scanned else [FLAW]) as write:
        for bitext, found in zip(bitexts, alignments, strict=True):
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


def _unaligned(bitext: Bitext, links: list[Link], languages: Languages, notes: Notes) -> Iterator[MonoText]:
    """Our text is titled by its part, so that what is left of a held-out part stays out of training."""
    titles = _parts(bitext), [bitext.name] * len(bitext.sides[1])
    for code, side, used, title in zip(languages, bitext.sides, linked(links), titles, strict=True):
        left = [index for index, x in enumerate(side) if index not in used and x.flaw in ("", GLOSSARY)]
        notes.count(f"{code} sentences", "aligned", len(used))
        notes.count(f"{code} sentences", "no translation found", len(left))
        notes.count(f"{code} sentences", "misread", len(side) - len(used) - len(left))
        for name, indexes in groupby(left, title.__getitem__):
            yield MonoText(f"{name}/{code}", name, code, "\n".join(side[index].text for index in indexes))
