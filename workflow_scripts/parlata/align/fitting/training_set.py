"""What the shipped weights are fitted on. No benchmark's test text is among it."""

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from parlata.align.fitting.examples import (
    Line,
    disguised,
    made_example,
    read_example,
    unrelated_example,
    word_links,
)
from parlata.align.fitting.printing import Example
from parlata.io.files import read_lines
from parlata.io.tables import Languages, read_table
from parlata.text.tidy import tidy

# The benchmarks in unknown languages are made from FLORES dev's first lines, in other languages than these.
_FIRST_LINE = 520
# Our language and theirs; the share of our words that is enciphered; and each document's lines.
_FLORES = (
    ("zho_Hans", "eng_Latn", 0, (60, 60, 60, 60, 60)),
    ("deu_Latn", "ita_Latn", 0, (60, 60, 40, 10, 4)),
    ("hin_Deva", "eng_Latn", 0, (50, 50, 20)),
    ("bjn_Arab", "eng_Latn", 0, (100, 100, 100, 60)),
    ("bod_Tibt", "fra_Latn", 0, (60, 60)),
    ("azj_Latn", "spa_Latn", 0.75, (100, 100, 100, 60)),
    ("kat_Geor", "deu_Latn", 1, (100, 100, 60, 20)),
    ("amh_Ethi", "eng_Latn", 1, (80, 80, 80)),
    ("hye_Armn", "cat_Latn", 0.6, (80, 60, 30)),
    *(
        (code, "eng_Latn", 1, (size,))
        for code in ("ell_Grek", "fur_Latn", "arb_Arab")
        for size in (8, 14, 20, 40)
    ),
    *((code, "fra_Latn", 0, (size,)) for code in ("oci_Latn", "ell_Grek") for size in (1, 3, 8, 15)),
)
_REAL = 5  # A document that people aligned counts as so many made-up ones.


class Source(NamedTuple):
    """Documents that are aligned together."""

    name: str
    languages: Languages
    examples: list[Example]
    weight: float = 1


def training_set(folder: Path, seed: int = 0) -> Iterator[Source]:
    dev = folder / "bench" / "textberg-dev"
    real = read_example(dev / "deu" / "dev.txt", dev / "fra" / "dev.txt", dev / "gold.tsv", ("deu", "fra"))
    yield Source("textberg-dev", ("deu", "fra"), [real], _REAL)

    rng = random.Random(seed)
    stories = [
        (row["scn"], row["ita"]) for row in read_table(folder / "data" / "sicilian3bank" / "scn-ita.tsv")
    ]
    yield from _made("stories", ("scn", "ita"), stories[:280], (60, 60, 60, 20), rng)
    yield from _made(
        "stories, enciphered", ("scn", "ita"), disguised(stories[150:], 0.7, rng), (100, 100, 100), rng
    )
    for ours, theirs, enciphered, sizes in _FLORES:
        sides = (
            map(tidy, read_lines(folder / "data" / "flores200" / f"{code}.dev")) for code in (ours, theirs)
        )
        lines = list(zip(*sides, strict=True))[_FIRST_LINE:]
        start = rng.randrange(len(lines))
        lines = lines[start:] + lines[:start]
        name = f"{ours}-{theirs}, {enciphered:.0%} enciphered, {sum(sizes)} lines"
        yield from _made(name, (ours[:3], theirs[:3]), disguised(lines, enciphered, rng), sizes, rng)


def _made(
    name: str, languages: Languages, lines: list[Line], sizes: tuple[int, ...], rng: random.Random
) -> Iterator[Source]:
    """Unrelated texts come among a source's translations, or by themselves if there is only one."""
    spare, links = lines[sum(sizes) :][-80:], word_links(lines)
    starts = accumulate(sizes, initial=0)
    examples = [
        made_example(lines[at : at + size], spare, links, rng)
        for at, size in zip(starts, sizes, strict=False)
    ]
    unrelated = [unrelated_example(spare[-2 * min(sizes) - 2 :], links, rng)]
    if len(sizes) > 1:
        examples, unrelated = examples + unrelated, []
    for title, own in ((name, examples), (f"{name}, unrelated", unrelated)):
        if own := [example for example in own if all(example.sides)]:
            yield Source(title, languages, own)
