"""./run bench scan [PAGES]: imitated scans of a journal issue and of a real book, through the workflow.

Each is scored against the pairs from the same pages' text layer. The ratio is that of seconds a page on one
core, against RapidOCR's own pipeline on the same networks, which is timed on a few of the pages.
"""

import json
import subprocess
import sys
import time
from itertools import chain

import numpy as np
import pymupdf

from benchmarks._stock import bench_folder
from parlata.io.tables import read_table
from support import DOWNLOADS, SHARED, prepared_labse, workflow

# The language, its partner, the file, and the first page and number of pages.
_BOOKS = {
    "journal": ("scn", "eng", "journal/issues/issue32.pdf", 0, 80),
    "baudelaire": ("fra", "por", "real/baudelaire.pdf", 99, 40),
}
_SAMPLE = 3  # Pages of each.


def run(scratch, arguments):
    prepared_labse()
    entries = {}
    for name, (ours, partner, path, start, count) in _BOOKS.items():
        with pymupdf.open(bench_folder(path)) as book, pymupdf.open() as part:
            part.insert_pdf(book, from_page=start, to_page=start + min([count, *map(int, arguments)]) - 1)
            part.save(scratch / f"{name}.pdf")
        _script("make_scan.py", scratch / f"{name}.pdf", scratch / f"{name}.scan.pdf")
        files = {"clean": f"{name}.pdf", "scanned": f"{name}.scan.pdf"}
        sources = {key: {"type": "journal", "partner": partner, "path": file} for key, file in files.items()}
        entries[ours] = {"sources": sources}
    tables = {x: [f"results/{x}/sources/{key}/pairs.tsv" for key in ("clean", "scanned")] for x in entries}
    config = {"downloads": str(DOWNLOADS), "languages": entries}
    workflow(scratch, *chain(*tables.values()), "--set-threads=read_journal=1", config=config)
    figures, ours_seconds, peer_seconds = {}, [], []
    for name, (ours, *_) in _BOOKS.items():
        [timing] = (scratch / f"results/logs/{ours}/read_journal/scanned").glob("*.benchmark.tsv")
        with pymupdf.open(scratch / f"{name}.scan.pdf") as scan:
            ours_seconds.append(float(next(read_table(timing))["s"]) / scan.page_count)
            peer_seconds.append(_peer_seconds(scan))
        scores = json.loads(_script("score_scan.py", ours, *(scratch / table for table in tables[ours])))
        figures[name] = scores | {"seconds_a_page": round(ours_seconds[-1], 2)}
        print(name, figures[name], flush=True)
    return figures | {"peer": "RapidOCR", "ratio": round(sum(peer_seconds) / sum(ours_seconds), 2)}


def _script(name, *arguments):
    command = [sys.executable, SHARED / "bench" / name, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


def _peer_seconds(scan):
    from rapidocr import RapidOCR

    settings = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.use_cls": False}
    engine = RapidOCR(params=settings | {"Global.log_level": "error"})
    started = time.perf_counter()
    for index in np.linspace(0, scan.page_count, _SAMPLE + 2, dtype=int)[1:-1]:
        drawn = scan[int(index)].get_pixmap(dpi=200)
        engine(np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width, 3))
    return (time.perf_counter() - started) / _SAMPLE
