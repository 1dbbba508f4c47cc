"""From a scan and a book with untranslated pages to proof sheets, the closing lines and the report."""

import pymupdf

from parlata import ROOT
from parlata.io.tables import read_pairs
from pdfs import PIECES, Book, facing, pictured, texts
from support import DOWNLOADS, workflow


def test_what_was_lost_is_named_and_drawn(tmp_path, labse):
    book = facing(Book(), PIECES[:2])
    for piece in PIECES[4:8]:
        book.new_page().column(book.wrap(texts("eng", [piece])))
    book.save(tmp_path / "books" / "reader.pdf")
    (tmp_path / "books" / "scan").mkdir()
    for page in facing(Book(), PIECES[2:3], spreads=1).document:
        pictured(page).save(tmp_path / "books" / "scan" / f"{page.number}.png")
    (tmp_path / "books" / "broken.pdf").write_text("Not found.")
    (tmp_path / "words.tsv").write_text("scn\teng\npaisi\tvillage\n")
    words = {"type": "dictionary", "partner": "eng", "path": "words.tsv"}
    source = {"type": "journal", "partner": "eng", "path": "books"}
    config = {
        "downloads": str(DOWNLOADS),
        "languages": {"scn": {"sources": {"books": source, "words": words}}},
    }

    workflow(tmp_path, "corpus", "-n", f"--profile={ROOT}/config/profiles/slurm", config=config)
    printed = workflow(tmp_path, "corpus", "proofs", config=config)
    [loss] = [line for line in printed.splitlines() if "of its running text is in no kept pair" in line]
    assert "reader.pdf" in loss
    assert "pages 5-8 " in loss
    report = (tmp_path / "results/scn/corpus/report.html").read_text()
    assert "pages 5-8 " in report
    assert report.count("data:image/jpeg") == 4

    folder = tmp_path / "results/scn/sources/books"
    pairs = list(read_pairs(folder / "pairs.tsv"))
    assert {(pair.document.partition("#")[0], bool(pair.extra["ocr"])) for pair in pairs} == {
        ("reader.pdf", False),
        ("scan", True),
    }
    assert {path.name for path in (folder / "proofs").iterdir()} == {"reader.pdf", "scan.pdf", "broken.pdf"}
    sheets = pymupdf.open(folder / "proofs/reader.pdf")
    fills = [
        {tuple(round(x, 2) for x in shape["fill"]) for shape in page.get_drawings() if shape["rect"].y0 < 560}
        for page in sheets
    ]
    blue, yellow = (0.34, 0.71, 0.91), (0.94, 0.89, 0.26)
    assert [(blue in page, yellow in page) for page in fills] == [(True, False), (False, True)] * 2 + [
        (False, True)
    ] * 4
    numbers = [{word[4] for word in page.get_text("words") if word[3] - word[1] < 7} for page in sheets]
    assert all({"1", "2", "3"} <= page for page in numbers[:2])
    assert not any(word.isdigit() for word in numbers[5])
