"""./run bench distant [NAME...]: languages far from what LaBSE knows, through the workflow with its defaults.

`ratio` is the least, over ayr, ewe and tzm, of hunalign's errors (1 - F1) to ours. The peers are not run:
their figures are those recorded with the reference data, for hunalign with -realign and no dictionary, and as
published for Bertalign on the whole Chinese test set.
"""

from benchmarks._stock import bench_folder, timed_source

# Each language's partner, and the peer's F1.
_PEERS = {"ayr": ("spa", 0.834), "ewe": ("fra", 0.744), "tzm": ("eng", 0.772), "zho": ("eng", 0.909)}


def run(scratch, arguments):
    figures, ratios = {}, {}
    for language in arguments or _PEERS:
        (partner, peer), folder = _PEERS[language], bench_folder("distant") / language
        source = {
            "type": "documents",
            "partner": partner,
            "path": str(folder / language),
            "partner_path": str(folder / partner),
            "one_sentence_per_line": True,
        }
        (scratch / language).mkdir()
        seconds, found = timed_source(scratch / language, language, source, "pairs.tsv", folder / "gold.tsv")
        print(
            f"{language}-{partner}: precision {found['precision']:.3f}, recall {found['recall']:.3f}, "
            f"F1 {found['f1']:.3f} in {seconds:.0f} s; the peer has {peer}"
        )
        figures[language], ratios[language] = found["f1"], (1 - peer) / max(1 - found["f1"], 0.001)
    against_hunalign = [ratio for language, ratio in ratios.items() if language != "zho"]
    peer = "hunalign" if against_hunalign else "Bertalign"
    return {**figures, "peer": peer, "ratio": round(min(against_hunalign or ratios.values()), 2)}
