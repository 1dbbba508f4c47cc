"""./run bench dump [MEGABYTES]: read 2% of a dump's articles.

The dump is multistream, and made of real Italian pages under new titles. Both sides get one core. The peer
goes through the index too, with the decompressor that we use, lxml and mwparserfromhell's `strip_code`; it
neither splits sentences nor finds the broken ones. `ratio_to_mwxml` is against the usual streaming reader.
"""

import bz2
import html
import multiprocessing
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import islice, pairwise

import dumps
from parlata.sources.wikipedia.articles import Article, read_articles, write_articles
from parlata.sources.wikipedia.dump import read_pages
from parlata.sources.wikipedia.read import read_partner
from support import SHARED

REAL_PAGES = SHARED / "data/wiki/itwiki-small-dump.xml.gz"
WANTED_SHARE = 0.02
PAGES_PER_STREAM = 100


def run(scratch, arguments):
    if not REAL_PAGES.exists():
        sys.exit(f"This benchmark needs real wikitext from {REAL_PAGES}.")
    megabytes = int(arguments[0]) if arguments else 500
    streams = _streams(megabytes << 20)
    with ProcessPoolExecutor() as pool:
        packed = list(pool.map(dumps.pack_stream, streams))
    quarter = len(streams) // 4 + 1
    _write_inputs(scratch / "quarter", streams[:quarter], packed[:quarter])
    wanted = _write_inputs(scratch / "whole", streams, packed)

    _, quarter_mb, _ = _in_new_process(_ours, scratch / "quarter")
    seconds, peak_mb, articles = _in_new_process(_ours, scratch / "whole")
    baseline_seconds, _, baseline_pages = _in_new_process(_through_the_index, scratch / "whole", wanted)
    mwxml_seconds, _, mwxml_pages = _in_new_process(_streamed, scratch / "whole", wanted)
    assert baseline_pages == mwxml_pages == len(wanted) >= articles > 0
    texts = {title: text for stream in streams for _, title, text, *_ in stream}
    return {
        "xml_mb": round(sum(len(dumps.page(*page)) for stream in streams for page in stream) / 2**20),
        "wanted_pages": len(wanted),
        "wanted_wikitext_mb": round(sum(len(texts[title].encode()) for title in wanted) / 2**20, 1),
        "articles_with_prose": articles,
        "seconds": round(seconds, 2),
        "baseline_seconds": round(baseline_seconds, 2),
        "peak_mb": peak_mb,
        "peak_mb_at_a_quarter": quarter_mb,
        "ratio_to_mwxml": round(mwxml_seconds / seconds, 2),
        "peer": "the index, indexed_bzip2, lxml and mwparserfromhell",
        "ratio": round(baseline_seconds / seconds, 2),
    }


def _streams(size):
    real = [raw.parse() for raw in read_pages(REAL_PAGES)]
    rng, pages, written = random.Random(0), [], 0
    while written < size:
        page, number = rng.choice(real), len(pages) + 1
        pages.append((number, f"{page.title} {number}", page.text, int(page.namespace), page.redirect))
        written += len(dumps.page(*pages[-1]))
    rest = iter(pages)
    return list(iter(lambda: list(islice(rest, PAGES_PER_STREAM)), []))


def _write_inputs(folder, streams, packed):
    """Returns the wanted titles, which are spread evenly: the worst case for an index."""
    folder.mkdir()
    dumps.write_multistream(folder / "dump.xml.bz2", folder / "index.txt.bz2", packed)
    pages = (page for stream in streams for page in stream)
    titles = [title for _, title, _, namespace, redirect in pages if not namespace and not redirect]
    wanted = random.Random(0).sample(titles, round(WANTED_SHARE * len(titles)))
    (folder / "langlinks.sql").write_bytes(dumps.langlinks([(n, "it", t) for n, t in enumerate(wanted)]))
    write_articles(folder / "own.jsonl", (Article(str(n), "1", t, []) for n, t in enumerate(wanted)))
    return set(wanted)


def _in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measured, function, *arguments).result()


def _measured(function, *arguments):
    """Processor seconds, peak memory in MB, and the result."""
    started = time.process_time()
    result = function(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return time.process_time() - started, peak, result


def _ours(folder):
    inputs = (
        folder / "own.jsonl",
        folder / "langlinks.sql",
        [folder / "dump.xml.bz2"],
        [folder / "index.txt.bz2"],
    )
    outputs = folder / "partner.jsonl", folder / "links.tsv", folder / "notes.json"
    read_partner("ita", "it", *inputs, [], *outputs, threads=1)
    return sum(1 for _ in read_articles(outputs[0]))


def _through_the_index(folder, wanted):
    import mwparserfromhell
    from indexed_bzip2 import IndexedBzip2File
    from lxml import etree

    with bz2.open(folder / "index.txt.bz2", "rt", encoding="utf-8") as index:
        entries = [line.rstrip("\n").split(":", 2) for line in index]
    needed = {int(offset) for offset, _, title in entries if html.unescape(title) in wanted}
    offsets = [*sorted({int(offset) for offset, *_ in entries}), (folder / "dump.xml.bz2").stat().st_size]
    pages = 0
    with (
        (folder / "dump.xml.bz2").open("rb") as dump,
        (folder / "peer.txt").open("w", encoding="utf-8") as out,
    ):
        for start, end in (span for span in pairwise(offsets) if span[0] in needed):
            dump.seek(start)
            with IndexedBzip2File(BytesIO(dump.read(end - start)), parallelization=1) as stream:
                xml = stream.read().partition(b"</mediawiki>")[0]
            for page in etree.fromstring(b"<pages>" + xml + b"</pages>"):
                if page.findtext("title") in wanted:
                    out.write(mwparserfromhell.parse(page.findtext("revision/text")).strip_code())
                    pages += 1
    return pages


def _streamed(folder, wanted):
    import mwparserfromhell
    import mwxml

    pages = 0
    with (
        bz2.open(folder / "dump.xml.bz2") as file,
        (folder / "baseline.txt").open("w", encoding="utf-8") as out,
    ):
        for page in mwxml.Dump.from_file(file):
            if page.title in wanted:
                out.write(mwparserfromhell.parse(next(page).text).strip_code())
                pages += 1
    return pages
