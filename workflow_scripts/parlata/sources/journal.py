"""The `journal` source: PDFs that hold both languages."""

from pathlib import Path

from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.sources.bitext import Bitext, write_bitexts
from parlata.sources.pdf.reader import left_out_if_unreadable, read_pdf


def read_journal(pdf: Path, name: str, languages: Languages, sentences: Path, notes: Path) -> None:
    noted = Notes()
    bitexts = []
    with left_out_if_unreadable(pdf, noted):
        bitexts.append(read_issue(pdf, name, languages, noted))
    write_bitexts(sentences, bitexts)
    noted.write(notes)


def read_issue(pdf: Path, name: str, languages: Languages, notes: Notes) -> Bitext:
    ours, theirs = read_pdf(pdf, languages, notes).sides
    return Bitext(name, ("p.", "p."), (ours, theirs))
