"""The `documents` source: pairs of files that translate each other."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from parlata.config.formats import USFM
from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.runtime.progress import progress
from parlata.sources.bitext import Bitext, write_bitexts
from parlata.sources.document import Document, read_document
from parlata.sources.pdf.layout import Layout, write_layouts
from parlata.sources.pdf.scans import Ocr
from parlata.sources.verses import with_common_bridges

# For each document's name, the position among the job's files of the one in each language, if there is one.
Documents = dict[str, tuple[int | None, int | None]]


def read_documents(
    files: list[Path],
    documents: Documents,
    languages: Languages,
    one_sentence_per_line: bool,
    sentences: Path,
    layout: Path,
    notes: Path,
    cache: Path | None = None,
    trusted: Sequence[Path] = (),
    threads: int = 1,
) -> None:
    noted, ocr = Notes(), Ocr(cache, threads, trusted)
    layouts: list[Layout] = []

    def side(position: int | None, language: str) -> Document:
        if position is None:
            return Document("", [[]])
        document = read_document(files[position], [language], noted, None, one_sentence_per_line, ocr)
        return document or Document("", [[]])

    def bitexts() -> Iterator[Bitext]:
        for name, positions in progress(documents.items(), "Reading", unit=" documents"):
            if None in positions:
                alone = files[positions[0] or positions[1] or 0]
                noted.warnings.append(f"{alone} has no namesake in the other folder.")
            both = list(map(side, positions, languages))
            layouts.extend(document.layout._replace(name=name) for document in both if document.layout)
            ours, theirs = (document.sides[0] for document in both)
            if both[0].unit == both[1].unit == USFM.unit:
                ours, theirs = with_common_bridges(ours, theirs)
            yield Bitext(name, (both[0].unit, both[1].unit), (ours, theirs))

    write_bitexts(sentences, bitexts())
    write_layouts(layout, layouts)
    noted.write(notes)
