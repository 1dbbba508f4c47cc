"""./run bench scan [PAGES]: imitated scans of a journal issue and of a real book, through the workflow.

Each is scored against the pairs from the same pages' text layer. The ratio is that of seconds a page on one
core, against RapidOCR's own pipeline on the same networks, which is timed on a few of the pages. It is set
to be as quick as it can be with no loss of words; `ratio_to_defaults` is for its own settings. Its time is
for finding and reading lines alone, and ours includes starting the job, the layout and the mending.
"""

import json
import subprocess
import sys
import time
from collections import Counter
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
# Dots an inch, and settings. Batches are padded, so single lines are quicker on a CPU.
_PEERS = {
    "ratio": (150, {"Rec.rec_batch_num": 1, "Det.limit_type": "max", "Det.limit_side_len": 960}),
    "ratio_to_defaults": (200, {}),
}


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
    figures, ours_seconds, peer_seconds = {}, [], Counter()
    for name, (ours, *_) in _BOOKS.items():
        [timing] = (scratch / f"results/logs/{ours}/read_journal/scanned").glob("*.benchmark.tsv")
        with pymupdf.open(scratch / f"{name}.scan.pdf") as scan:
            ours_seconds.append(float(next(read_table(timing))["s"]) / scan.page_count)
            peer_seconds.update({key: _peer_seconds(scan, *settings) for key, settings in _PEERS.items()})
        scores = json.loads(_script("score_scan.py", ours, *(scratch / table for table in tables[ours])))
        figures[name] = scores | {"seconds_a_page": round(ours_seconds[-1], 2)}
        print(name, figures[name], flush=True)
    ratios = {key: round(seconds / sum(ours_seconds), 2) for key, seconds in peer_seconds.items()}
    return figures | {"peer": "RapidOCR at 150 dpi, a line at a time"} | ratios


def _script(name, *arguments):
    command = [sys.executable, SHARED / "bench" / name, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


def _peer_seconds(scan, dpi, settings):
    from rapidocr import RapidOCR

    one_core = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.use_cls": False}
    engine = RapidOCR(params=one_core | settings | {"Global.log_level": "error"})
    engine(np.full((64, 200, 3), 255, np.uint8))
    started = time.perf_counter()
    for index in np.linspace(0, scan.page_count, _SAMPLE + 2, dtype=int)[1:-1]:
        drawn = scan[int(index)].get_pixmap(dpi=dpi)
        engine(np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width, 3))
    return (time.perf_counter() - started) / _SAMPLE
