"""./run bench align [SHARE|all]: Text+Berg through the workflow, against Bertalign's embedding work alone.

With its defaults Bertalign embeds every run of one to four sentences. Its search is not counted, so
the ratio is a lower bound. Both sides get all cores and a cold cache.
"""

from benchmarks._stock import against_embedding, bench_folder, share_of, timed_source
from parlata.io.files import read_lines

_OVERLAPS = 4


def run(scratch, arguments):
    folder = bench_folder("textberg")
    source = {
        "type": "documents",
        "partner": "fra",
        "path": str(folder / "deu"),
        "partner_path": str(folder / "fra"),
        "one_sentence_per_line": True,
    }
    seconds, accuracy = timed_source(scratch, "deu", source, "aligned.tsv", folder / "gold.tsv")
    calls = [_overlaps(list(read_lines(path))) for path in sorted(folder.glob("*/*.txt"))]
    return accuracy | against_embedding(
        seconds, "Bertalign's embedding work", calls, share_of(arguments, 0.03)
    )


def _overlaps(lines):
    lines = [line.strip() for line in lines if line.strip()]
    return [
        " ".join(lines[start : start + size])
        for size in range(1, _OVERLAPS + 1)
        for start in range(len(lines) - size + 1)
    ]
