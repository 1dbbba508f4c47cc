"""The `journal` source: PDFs that hold both languages."""

from pathlib import Path

from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.sources.bitext import Bitext, write_bitexts
from parlata.sources.pdf import flow
from parlata.sources.pdf.languages import sides
from parlata.sources.pdf.page import Passage
from parlata.sources.pdf.reader import left_out_if_unreadable, read_passages


def read_journal(pdf: Path, name: str, languages: Languages, sentences: Path, notes: Path) -> None:
    noted = Notes()
    bitexts = []
    with left_out_if_unreadable(pdf, noted):
        bitexts.append(read_issue(pdf, name, languages, noted))
    write_bitexts(sentences, bitexts)
    noted.write(notes)


def read_issue(pdf: Path, name: str, languages: Languages, notes: Notes) -> Bitext:
    """Every layout comes down to this: each language's passages, in reading order."""
    passages = read_passages(pdf, languages, notes)
    streams: tuple[list[Passage], list[Passage]] = ([], [])
    for passage, side in zip(passages, sides(passages, languages), strict=True):
        streams[side].append(passage)
    ours, theirs = map(list, map(flow.sentences, streams, languages))
    return Bitext(name, ("p.", "p."), (ours, theirs))
