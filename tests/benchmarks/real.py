"""./run bench real [NAME...]: publishers' PDFs through the workflow, each scored against its own source text.

It also draws their proof sheets. The ratio is that of reading the longest book on one core, against
PyMuPDF's layout model, which is scaled up from a seeded sample of the pages.
"""

import json
import random
import subprocess
import sys
import time
from statistics import mean

from benchmarks._stock import bench_folder
from parlata.io.tables import count_rows
from support import DOWNLOADS, SHARED, prepared_labse, workflow

BOOKS = {
    "baudelaire": ("fra", "por"),
    "arop_james": ("aps", "tpi"),
    "greek_matthew_sile": ("grc", "eng"),
    "hebrew_cabalat": ("heb", "por"),
    "pali_precepts": ("pli", "hun"),
    "basque_statement": ("eus", "spa"),
    "dutch_reader": ("nld", "eng"),
    "seneca": ("lat", "deu"),
    "cherokee_genesis": ("chr", "eng"),
    "amharic_gazette": ("amh", "eng"),
    "czech_haggadah": ("ces", "eng"),
}
_READ = """
import resource, sys, time
started = time.perf_counter()
from pathlib import Path
from parlata.io.notes import Notes
from parlata.sources.pdf.reader import read_pdf
read_pdf(Path(sys.argv[1]), sys.argv[2:], Notes())
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""
_SAMPLE = 20  # Pages.


def run(scratch, arguments):
    folder = bench_folder("real")
    books = {name: BOOKS[name] for name in arguments or BOOKS}
    prepared_labse()
    entries = {ours: {"sources": {"book": _source(folder, name)}} for name, (ours, _) in books.items()}
    tables = {name: f"results/{ours}/sources/book/pairs.tsv" for name, (ours, _) in books.items()}
    workflow(scratch, *tables.values(), "proofs", config={"downloads": str(DOWNLOADS), "languages": entries})
    scores = {}
    for name, table in tables.items():
        truths = [folder / f"{name}.{code}.txt" for code in books[name]]
        said = f"{name}: {count_rows(scratch / table)} pairs"
        if truths[0].exists():
            found = _score(truths, scratch / table)
            scores[name] = found["f1"]
            said += f", precision {found['precision']}, recall {found['recall']}, F1 {found['f1']}"
        print(said, flush=True)
    mean_f1 = round(mean(scores.values()), 3) if scores else None
    return {"f1": scores, "mean_f1": mean_f1, **_speed(folder / "baudelaire.pdf", BOOKS["baudelaire"])}


def _score(truths, table):
    scorer = [sys.executable, SHARED / "bench" / "score_documents.py", *truths, table]
    return json.loads(subprocess.run(scorer, check=True, capture_output=True).stdout)


def _source(folder, name):
    ours, partner = BOOKS[name]
    if (folder / f"{name}.pdf").exists():
        return {"type": "journal", "partner": partner, "path": str(folder / f"{name}.pdf")}
    path, partner_path = (str(folder / f"{name}_{code}.pdf") for code in (ours, partner))
    return {"type": "documents", "partner": partner, "path": path, "partner_path": partner_path}


def _speed(book, languages):
    read = subprocess.run([sys.executable, "-c", _READ, book, *languages], check=True, capture_output=True)
    seconds, megabytes = map(float, read.stdout.split()[-2:])
    import pymupdf
    import pymupdf4llm

    with pymupdf.open(book) as document:
        pages = document.page_count
        pymupdf4llm.to_json(document, pages=[0], use_ocr=False)
        started = time.perf_counter()
        pymupdf4llm.to_json(
            document, pages=sorted(random.Random(0).sample(range(pages), _SAMPLE)), use_ocr=False
        )
    baseline = (time.perf_counter() - started) * pages / _SAMPLE
    return {
        "pages": pages,
        "reading_seconds": round(seconds, 1),
        "reading_mb": round(megabytes),
        "peer": "pymupdf4llm with the layout model",
        "baseline_seconds": round(baseline, 1),
        "ratio": round(baseline / seconds, 2),
    }
