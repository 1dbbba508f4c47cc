"""Reading a TMX file, beside translate-toolkit. The argument is its number of units, by default a million."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from xml.sax.saxutils import escape

from support import SHARED

UNIT = """    <tu>
      <tuv xml:lang="scn"><seg>{0} {2}</seg></tuv>
      <tuv xml:lang="en"><seg>{1} {2}</seg></tuv>
    </tu>
"""


def write_memory(path, size):
    """Seed's sentences, over and over and numbered, laid out as OPUS lays out its files."""
    sides = ((SHARED / f"data/seed/{code}_Latn.txt").read_text().splitlines() for code in ("scn", "eng"))
    pairs = cycle(zip(*sides, strict=True))
    with path.open("w", encoding="utf-8") as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="scn"/><body>\n'
        )
        file.writelines(UNIT.format(*map(escape, next(pairs)), number) for number in range(size))
        file.write("</body></tmx>\n")


def ours(path):
    """Both texts of every unit, mended, without markup, and tidy."""
    from parlata.config.texts import Layout
    from parlata.io.notes import Notes
    from parlata.sources.parallel import read_entries

    start = time.perf_counter()
    units = sum(1 for _ in read_entries([path], [], ("scn", "eng"), Layout(), Notes()))
    return {"units": units, "seconds": time.perf_counter() - start}


def toolkit(path):
    """Loading builds the tree, and the texts are then taken out of it as they are."""
    from translate.storage.tmx import tmxfile

    start = time.perf_counter()
    with path.open("rb") as file:
        memory = tmxfile.parsefile(file)
    loaded = time.perf_counter() - start
    units = sum(bool(unit.source and unit.target) for unit in memory.units)
    return {"units": units, "seconds": time.perf_counter() - start, "seconds_to_load": loaded}


def with_peak(read, path):
    figures = read(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {key: round(value, 2) for key, value in figures.items()} | {"peak_mb": round(peak / 1e6)}


def measured(read, path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(with_peak, read, path).result()


def run(scratch, arguments):
    if not (SHARED / "data/seed").exists():
        sys.exit(f"This benchmark needs the reference data in {SHARED / 'data'}.")
    size, path = int(arguments[0]) if arguments else 1_000_000, scratch / "memory.tmx"
    write_memory(path, size // 10)
    figures = {"parlata_at_a_tenth": measured(ours, path)}
    write_memory(path, size)
    figures |= {"parlata": measured(ours, path), "translate_toolkit": measured(toolkit, path)}
    for name, figure in figures.items():
        print(name, figure)
    seconds, peer = figures["parlata"]["seconds"], figures["translate_toolkit"]
    if not figures["parlata"]["units"] == peer["units"] == size:
        sys.exit("The two did not read every unit.")
    return figures | {
        "ratio_to_loading_alone": round(peer["seconds_to_load"] / seconds, 2),
        "ratio": round(peer["seconds"] / seconds, 2),
    }
