"""The `journal` source: documents that hold both languages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.runtime.progress import progress
from parlata.sources.bitext import Bitext, write_bitexts
from parlata.sources.document import read_document
from parlata.sources.pdf.layout import Layout, write_layouts
from parlata.sources.pdf.scans import Ocr


def read_journal(
    files: list[Path],
    names: list[str],
    languages: Languages,
    first_language: str | None,
    sentences: Path,
    layout: Path,
    notes: Path,
    cache: Path | None = None,
    trusted: Sequence[Path] = (),
    threads: int = 1,
    keep_glossaries: bool = False,
) -> None:
    noted, ocr = Notes(), Ocr(cache, threads, trusted)
    layouts: list[Layout] = []

    def bitexts() -> Iterator[Bitext]:
        for name, path in progress(list(zip(names, files, strict=True)), "Reading", unit=" documents"):
            document = read_document(
                path, languages, noted, first_language, ocr=ocr, keep_glossaries=keep_glossaries
            )
            if document:
                if document.layout:
                    layouts.append(document.layout._replace(name=name))
                ours, theirs = document.sides
                yield Bitext(name, (document.unit, document.unit), (ours, theirs))

    write_bitexts(sentences, bitexts())
    write_layouts(layout, layouts)
    noted.write(notes)
