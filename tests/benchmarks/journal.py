"""./run bench journal [SHARE|all]: PDFs to pairs through the workflow, against extracting and embedding.

The peer takes each page's text from PyMuPDF, splits it, and embeds each sentence once. That is the least
that any aligner with an encoder does, and it aligns nothing. Both sides get all cores and a cold cache.
"""

import time

import pymupdf

from benchmarks._stock import against_embedding, bench_folder, share_of, timed_source
from parlata.text.sentences import split_sentences
from parlata.text.tidy import tidy


def run(scratch, arguments):
    folder = bench_folder("journal")
    source = {"type": "journal", "partner": "eng", "path": str(folder / "issues")}
    seconds, accuracy = timed_source(scratch, "scn", source, "pairs.tsv", folder / "gold.tsv")
    started = time.perf_counter()
    calls = [_sentences(path) for path in sorted(folder.glob("issues/*.pdf"))]
    extracting = time.perf_counter() - started
    peer = "PyMuPDF's text, with each sentence embedded once"
    return accuracy | against_embedding(seconds, peer, calls, share_of(arguments, 0.1), extracting)


def _sentences(path):
    with pymupdf.open(path) as document:
        return [sentence for page in document for sentence in split_sentences(tidy(page.get_text()), "eng")]
