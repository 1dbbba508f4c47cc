"""A document's proof sheets: its own pages, coloured by what became of their text."""

from pathlib import Path

import pymupdf

from parlata.report.proofs.drawing import Proof
from parlata.report.proofs.fates import Links
from parlata.runtime.progress import progress
from parlata.sources.pdf.layout import read_layouts
from parlata.sources.pdf.pages import open_document


def draw_proofs(layout: Path, links: Path, proofs: Path) -> None:
    """They show the links before cleaning, so that they can be drawn for a source that gives no pairs."""
    found = Links(links)
    with pymupdf.open() as sheets:
        for one in read_layouts(layout):
            proof = Proof(one, found.fates(one), found.languages)
            with open_document(Path(one.path)) as document:
                for page in progress(document, f"Drawing {one.name}", unit=" pages"):
                    proof.draw(page)
                sheets.insert_pdf(document, links=False, annots=False, widgets=False)
        if not sheets.page_count:
            sheets.new_page().insert_text((72, 72), "This file could not be read. Its reading.json says why.")
        sheets.save(proofs, garbage=1, deflate=True)
