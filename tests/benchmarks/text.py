"""./run bench text: sentence ends found, and true pairs kept, in each FLORES language of the reference data.

Lines are joined, ten to a paragraph, and split again. A line may hold several sentences, so some cuts
inside lines are right: English shows how many to expect. The peer is ICU's sentence breaker, which is
Unicode's own algorithm, in C++. On this text it is quicker and misses fewer ends than Wikimedia's sentencex,
or than itself with each language's abbreviations. `ratio` is its time over ours. `times_as_many_missed` is
the line ends that it misses over those that we miss, in the languages that mark their sentences.

Each language is then paired with English and cleaned with the default filters of `parallel` sources, and
with those of aligned ones. So are the gold pairs of bench/distant.
"""

import time
from collections import Counter
from itertools import accumulate

from icu4py.breakers import SentenceBreaker

from parlata.config.filters import ALIGNED, CURATED
from parlata.corpus.clean import clean_pairs
from parlata.io.files import read_lines
from parlata.io.tables import Pair, count_rows, read_table, write_pairs
from parlata.text.sentences import ends_sentence, join_sentences, split_sentences
from parlata.text.tidy import tidy
from support import shared

_PARAGRAPH = 10
_MARKED = 0.85  # The share of lines that end with a stop, in a language that marks its sentences.
_SPLITTERS = {"ours": split_sentences, "icu": lambda text, code: list(SentenceBreaker(text, "und"))}


def run(scratch, arguments):
    paths = sorted(shared("data/flores200").glob("*.dev"))
    texts = {path.stem: list(map(tidy, read_lines(path))) for path in paths}
    missed, seconds, found, kept = Counter(), Counter(), {}, {}
    print("language  with a stop | ends found: ours    ICU | other cuts: ours  ICU | kept: parallel aligned")
    for name, lines in texts.items():
        if arguments and name not in arguments:
            continue
        marked = sum(map(ends_sentence, lines)) / len(lines)
        shares, others = {}, {}
        for splitter, split in _SPLITTERS.items():
            shares[splitter], others[splitter], taken = _cuts(lines, name[:3], split)
            seconds[splitter] += taken
            missed[splitter] += (1 - shares[splitter]) * (marked >= _MARKED)
        if marked >= _MARKED:
            found[name] = shares["ours"]
        partner = "fra_Latn" if name == "eng_Latn" else "eng_Latn"
        kept[name] = _kept(scratch, (name[:3], partner[:3]), zip(lines, texts[partner], strict=True))
        print(
            f"{name}  {marked:11.1%} | {shares['ours']:16.1%} {shares['icu']:6.1%} | {others['ours']:16} "
            f"{others['icu']:4} | {kept[name][0]:14.1%} {kept[name][1]:7.1%}"
        )

    gold = {}
    for path in () if arguments else sorted(shared("bench/distant").glob("*/gold.tsv")):
        languages = tuple(sorted(folder.name for folder in path.parent.iterdir() if folder.is_dir()))
        rows = ([tidy(row[code]) for code in languages] for row in read_table(path))
        gold[path.parent.name] = [round(share, 3) for share in _kept(scratch, languages, filter(all, rows))]
    return {
        "least_ends_found": _least(found),
        "not_marked": sorted(kept.keys() - found.keys()),
        "least_kept_parallel": _least({name: shares[0] for name, shares in kept.items()}),
        "least_kept_aligned": _least({name: shares[1] for name, shares in kept.items()}),
        "distant_gold_kept": gold,
        "seconds": round(seconds["ours"], 2),
        "baseline_seconds": round(seconds["icu"], 2),
        "times_as_many_missed": round(missed["icu"] / missed["ours"], 2) if missed["ours"] else None,
        "peer": "ICU's sentence breaker",
        "ratio": round(seconds["icu"] / seconds["ours"], 2),
    }


def _cuts(lines, code, split):
    """The share of line ends that are found, the number of cuts elsewhere, and the seconds."""
    paragraphs = [lines[start : start + _PARAGRAPH] for start in range(0, len(lines), _PARAGRAPH)]
    texts = list(map(join_sentences, paragraphs))
    split(texts[0], code)  # Loads the language's rules.
    start = time.process_time()
    results = [split(text, code) for text in texts]
    seconds = time.process_time() - start
    wanted = found = others = 0
    for ends, cuts in zip(map(_ends, paragraphs), map(_ends, results), strict=True):
        wanted, found, others = wanted + len(ends), found + len(ends & cuts), others + len(cuts - ends)
    return found / wanted, others, seconds


def _ends(sentences):
    return set(accumulate(len(text.replace(" ", "").replace("\u200b", "")) for text in sentences[:-1]))


def _kept(scratch, languages, rows):
    aligned, pairs, rejected, notes = (scratch / name for name in ("aligned", "pairs", "rejected", "notes"))
    write_pairs(aligned, languages, (Pair(*row, score=1) for row in rows))
    shares = []
    for limits in (CURATED, ALIGNED):
        clean_pairs(languages[0], aligned, limits, pairs, rejected, notes)
        shares.append(count_rows(pairs) / count_rows(aligned))
    return shares


def _least(shares):
    return {name: round(shares[name], 3) for name in sorted(shares, key=shares.get)[:1]}
