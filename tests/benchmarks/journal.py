"""./run bench journal [SHARE|all]: PDFs to pairs through the workflow, against extracting and embedding.

The baseline takes each page's text from PyMuPDF, splits it, and embeds each sentence once with stock
sentence-transformers, an issue at a time. It aligns nothing. Both sides get all cores and a cold cache.
"""

import time

import pymupdf

from benchmarks._stock import bench_folder, share_of, stock_seconds, timed_source
from parlata.text.sentences import split_sentences
from parlata.text.tidy import tidy


def run(scratch, arguments):
    folder = bench_folder("journal")
    source = {"type": "journal", "partner": "eng", "path": str(folder / "issues")}
    seconds, accuracy = timed_source(scratch, "scn", source, "pairs.tsv", folder / "gold.tsv")
    started = time.perf_counter()
    calls = [_sentences(path) for path in sorted(folder.glob("issues/*.pdf"))]
    extracting = time.perf_counter() - started
    baseline = extracting + stock_seconds(calls, share_of(arguments, default=0.3))
    return {
        **accuracy,
        "seconds": round(seconds, 1),
        "baseline_seconds": round(baseline, 1),
        "ratio": round(baseline / seconds, 2),
    }


def _sentences(path):
    with pymupdf.open(path) as document:
        return [sentence for page in document for sentence in split_sentences(tidy(page.get_text()), "eng")]
