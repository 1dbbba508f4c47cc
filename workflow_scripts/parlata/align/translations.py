"""Align a shard of a `journal` or `documents` source, and keep what is left as monolingual text."""

from pathlib import Path

from parlata.align.link import read_links
from parlata.align.linked_text import linked_pairs, unlinked_text
from parlata.config.encoder import Thresholds
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Languages, MonoText, pair_writer, write_mono
from parlata.sources.bitext import read_bitexts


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
    if not (alignments := read_links(finished) if finished else []):
        from parlata.align.drafts import open_aligner, others_lexicon  # Slower than all the rest.

        known = others_lexicon(lexicon, draft)
        with open_aligner(encoder, scale, cache, languages, threads, known) as aligner:
            alignments = aligner.align([bitext.sides for bitext in bitexts], thresholds)
    unaligned: list[MonoText] = []
    scanned = any(sentence.ocr for bitext in bitexts for side in bitext.sides for sentence in side)
    with pair_writer(links, languages, [FLAW, "ocr"] if scanned else [FLAW]) as write:
        for bitext, found in zip(bitexts, alignments, strict=True):
            for pair in linked_pairs(bitext, found, languages):
                write(pair)
            noted.count("links", "written", len(found))
            unaligned += unlinked_text(bitext, found, languages, noted)
            if not found:
                empty = [code for code, side in zip(languages, bitext.sides, strict=True) if not side]
                cause = f"it has no text in {' or '.join(empty)}" if empty else "its texts do not match"
                noted.warnings.append(f"{bitext.name} gave no pairs: {cause}.")
    write_mono(mono, unaligned)
    noted.write(notes)
