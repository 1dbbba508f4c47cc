"""./run bench tmx [UNITS]: read a TMX file, by default of a million units.

The peer is the quickest way that we found to get the texts: a loop over the standard library's streaming
parser. Unlike ours, it leaves entities, mojibake, tags and spacing as they are. translate-toolkit, the usual
library for TMX, gives two more figures.
"""

import gc
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from support import SHARED

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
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


def element_tree(path):
    start, units = time.perf_counter(), 0
    for _, unit in ElementTree.iterparse(path):
        if unit.tag == "tu":
            texts = {variant.get(LANG): variant.findtext("seg") for variant in unit}
            units += bool(texts["scn"] and texts["en"])
            unit.clear()
    return {"units": units, "seconds": time.perf_counter() - start}


def toolkit(path):
    """Loading builds the tree, and the texts are then taken out of it as they are."""
    from translate.storage.tmx import tmxfile

    gc.disable()  # It would walk the growing list of units again and again.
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
    readers = {"parlata": ours, "element_tree": element_tree, "translate_toolkit": toolkit}
    figures |= {name: measured(read, path) for name, read in readers.items()}
    for name, figure in figures.items():
        print(name, figure)
    if any(figures[name]["units"] != size for name in readers):
        sys.exit("They did not all read every unit.")
    seconds, library = figures["parlata"]["seconds"], figures["translate_toolkit"]
    return figures | {
        "ratio_to_translate_toolkit": round(library["seconds"] / seconds, 2),
        "ratio_to_its_loading_alone": round(library["seconds_to_load"] / seconds, 2),
        "peer": "a loop over ElementTree.iterparse, which mends nothing",
        "ratio": round(figures["element_tree"]["seconds"] / seconds, 2),
    }
