"""Typeset resources/demo/journal.tsv as journal.pdf: each piece faces its translation."""

import html
from itertools import groupby

import pymupdf

from parlata import ROOT
from parlata.io.tables import read_table

DEMO = ROOT / "resources" / "demo"
WIDTH, HEIGHT, MARGIN = 420, 595, 54

with pymupdf.open() as journal:
    cover = journal.new_page(width=WIDTH, height=HEIGHT)
    cover.insert_text((MARGIN, 200), "Cunti di prova", fontname="tibo", fontsize=26)
    cover.insert_text((MARGIN, 230), "A model-written sample", fontname="tiit", fontsize=16)
    for _, piece in groupby(read_table(DEMO / "journal.tsv"), key=lambda row: row["scn_title"]):
        rows = list(piece)
        for language in ("scn", "eng"):
            page = journal.new_page(width=WIDTH, height=HEIGHT)
            page.insert_text((MARGIN, 32), "Cunti di prova", fontname="tiit", fontsize=8)
            page.insert_text((WIDTH / 2, HEIGHT - 28), str(page.number + 1), fontname="tiro", fontsize=8)
            page.insert_text((MARGIN, 84), rows[0][f"{language}_title"], fontname="tibo", fontsize=16)
            paragraphs = (" ".join(row[language] for row in part) for part in (rows[:5], rows[5:]))
            body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
            style = "p {font: 12px/1.4 serif; text-align: justify; text-indent: 16px; margin: 0}"
            page.insert_htmlbox((MARGIN, 100, WIDTH - MARGIN, HEIGHT - MARGIN), body, css=style)
    journal.set_metadata({"title": "Cunti di prova: a model-written sample"})
    journal.subset_fonts()
    journal.save(DEMO / "journal.pdf", garbage=4, deflate=True, no_new_id=True)
