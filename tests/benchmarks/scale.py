"""./run bench scale [TIMES]: every target's time and memory, on the demo, the reference inputs, and more.

The larger inputs are TIMES copies, ten by default. Each copy's sentences gain words of their own, so that
no cache or filter takes them for repeats; PDFs are copied as they are. Training is capped, for its length
is the recipe's and not the corpus's. The baseline is TIMES runs at the usual size.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import yaml

import dumps
from benchmarks._stock import bench_folder
from parlata import ROOT
from parlata.config.reading import read_yaml
from parlata.io.files import read_lines, write_lines
from parlata.sources.wikipedia.dump import read_header, read_pages
from parlata.sources.wikipedia.sql import read_rows
from support import DOWNLOADS, prepared_labse

TRANSLATE = "translate results/scn/models/small {} lines.txt"
IDS_IN_A_COPY = 1_000_000
# A plain word between two others, or before a sentence's end.
PLACE = re.compile(r"(?<= )[^\W\d_A-Z]{4,}(?= [a-z]|[.!?](?:\s|$))")


def run(scratch, arguments):
    prepared_labse()
    times = int(arguments[0]) if arguments else 10
    demo = _demo(scratch / "demo")
    usual, larger = _at(scratch / "usual", 1), _at(scratch / "larger", times)
    total, larger_total = (sum(seconds for seconds, _ in figures.values()) for figures in (usual, larger))
    return {"demo": demo, "usual": usual, "larger": larger, "ratio": round(times * total / larger_total, 2)}


def _demo(folder):
    folder.mkdir()
    shutil.copytree(ROOT / "resources/demo", folder / "resources/demo")
    return _targets(folder, read_yaml(ROOT / "config/demo.yaml")["languages"], "scn-eng", ["Unni vai?"])


def _at(folder, copies):
    folder.mkdir()
    languages = read_yaml(bench_folder("config.yaml"))["languages"]
    for code, entry in languages.items():
        for name, given in (entry["sources"] | entry.get("test_sets", {})).items():
            (own := folder / code / name).mkdir(parents=True)
            if given.get("type") == "wikipedia":
                given |= _wikis(given, own, copies)
            for key in given.keys() & {"path", "partner_path"}:
                given[key] = str(_copied(ROOT / given[key], own, copies))
    lines = read_lines(Path(languages["scn"]["test_sets"]["flores"]["path"]))
    return _targets(folder, languages, "scn-ita", lines)


def _targets(folder, languages, direction, lines):
    """Each target's seconds, and the megabytes of its largest process, after those before it."""
    config = {"downloads": str(DOWNLOADS), "max_steps": 60, "languages": languages}
    (folder / "parlata.yaml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    write_lines(folder / "lines.txt", lines)
    commands = {"dry run": "all -n", "fetch": "fetch", "corpus": "corpus", "all": "all", "all again": "all"}
    commands |= {name: name for name in ("review", "rating", "release", "export")}
    figures = {}
    for name, command in (commands | {"translate": TRANSLATE.format(direction)}).items():
        started = time.perf_counter()
        with (folder / "said.txt").open("w") as said:
            launcher = [sys.executable, "-m", "parlata", *command.split()]
            process = subprocess.Popen(launcher, cwd=folder, stdout=said, stderr=said)
            _, status, usage = os.wait4(process.pid, 0)
        assert not status, (folder / "said.txt").read_text()
        megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        figures[name] = round(time.perf_counter() - started, 1), megabytes
        print(f"{folder.name}, {name}: {figures[name][0]} s, {megabytes} MB", flush=True)
    return figures


def _varied(text, copy):
    """About one word in three is followed by one of the copy's own, which is the same in every language."""
    chance, word = random.Random(copy), "ka" + "".join("bcdfglmnpr"[int(digit)] + "o" for digit in str(copy))
    return PLACE.sub(lambda found: found[0] + f" {word}" * (chance.random() < 1 / 3), text) if copy else text


def _copied(path, folder, copies):
    if path.is_dir():
        (folder := folder / path.name).mkdir()
        for file, copy in ((file, copy) for file in path.iterdir() for copy in range(copies)):
            if file.suffix == ".pdf":
                shutil.copyfile(file, folder / f"{copy}-{file.name}")
            else:
                write_lines(folder / f"{copy}-{file.name}", [_varied(file.read_text("utf-8").rstrip(), copy)])
        return folder
    lines = list(read_lines(path))
    header, rows = (lines[:1], lines[1:]) if path.suffix == ".tsv" else ([], lines)
    write_lines(folder / path.name, [*header, *(_varied("\n".join(rows), copy) for copy in range(copies))])
    return folder / path.name


def _wikis(given, folder, copies):
    files = {key: folder / Path(given[key]).name for key in ("dump", "partner_dump", "partner_index")}
    pages = {key: _pages(ROOT / given[key], copies) for key in ("dump", "partner_dump")}
    files["dump"] = folder / "own.xml"
    category = read_header(ROOT / given["dump"]).namespaces[14]
    files["dump"].write_bytes(dumps.plain_dump(pages["dump"], category=category))
    streams = iter(lambda: list(islice(pages["partner_dump"], 100)), [])
    dumps.write_multistream(files["partner_dump"], files["partner_index"], map(dumps.pack_stream, streams))
    links = [
        (int(page) + copy * IDS_IN_A_COPY, prefix.decode(), f"{title.decode()} {copy}")
        for page, prefix, title in read_rows(ROOT / given["langlinks"], ("ll_from", "ll_lang", "ll_title"))
        for copy in range(copies)
    ]
    files["langlinks"] = folder / "langlinks.sql"
    files["langlinks"].write_bytes(dumps.langlinks(links))
    return {key: str(path) for key, path in files.items()}


def _pages(dump, copies):
    for copy in range(copies):
        for page in (raw.parse() for raw in read_pages(dump)):
            redirect = page.redirect and f"{page.redirect} {copy}"
            number, title = int(page.id) + copy * IDS_IN_A_COPY, f"{page.title} {copy}"
            yield number, title, _varied(page.text, copy), int(page.namespace), redirect
