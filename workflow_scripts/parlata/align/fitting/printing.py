"""Give made-up documents paragraphs, pages, numbers or times, which the sides do not always keep alike."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import regex

from parlata.sources.bitext import Sentence
from parlata.text.sentences import ends_sentence

Bead = tuple[list[str], list[str]]  # The sentences of a link. One list is empty for untranslated text.
_MARK = regex.compile(r"\p{P}")


class Example(NamedTuple):
    sides: tuple[list[Sentence], list[Sentence]]
    links: set[tuple[int, int, int, int]]


class Layout(NamedTuple):
    verse: bool
    marks: str  # Its "pages" or "lines" are known, or it has "numbers" or "times"; or none of these.
    in_step: bool  # The two sides' pages turn together.
    paragraphs: float  # The share of the links that open one,
    alike: float  # and of those that a side keeps.
    page: int  # Links on one.
    paging: tuple[int, int]  # Pages to a leaf, and how many later their side is: facing, shared or apart.
    shift: int  # Between the two sides' numbers,
    lag: float  # and their times.
    bare: bool  # Our side has no punctuation.

    @classmethod
    def drawn(cls, rng: random.Random, verse: bool, in_step: bool = True) -> "Layout":
        marks = rng.choice(["", "", "pages", "lines", *(["pages", "numbers", "numbers", "times"] * in_step)])
        return cls(
            verse,
            marks,
            in_step,
            rng.choice([0.15, 0.3, 0.7, *([0, 0] * (marks != "lines"))]),
            rng.choice([1, 1, 1, 0.95, 0.8, 0.5]),
            rng.choice([6, 12, 25]),
            rng.choice([(2, 1), (2, 1), (1, 0), (1, 0), (1, 7)]),
            int(rng.random() < 0.1),
            rng.choice([0, 0.3, 0.3, 1, 8]),
            rng.random() < (0.4 if verse else 0.05),
        )


def printed(beads: Sequence[Bead], layout: Layout, rng: random.Random) -> Example:
    sides: tuple[list[Sentence], list[Sentence]] = [], []
    links, numbers, lines, number, clock, last, rows = set(), ["", ""], [0, 0], 0, 0.0, ".", 0
    for bead in beads:
        if all(bead):
            links.add((len(sides[0]), len(sides[1]), len(bead[0]), len(bead[1])))
        numbered = all(bead) and rng.random() < 0.65
        number += numbered
        opens = ends_sentence(last) if layout.verse else rng.random() < layout.paragraphs
        seconds = max(len(" ".join(texts)) for texts in bead) / 15
        for side, texts in enumerate(bead):
            # Now and then a number is missed, or the translation moves a sentence into the verse before.
            late = int(len(texts) > 1 and rng.random() < 0.1)
            for index, text in enumerate(texts):
                if layout.marks == "numbers" and numbered and index == late and rng.random() < 0.95:
                    numbers[side] = str((number + side * layout.shift) % 30 + 1)
                start = clock + seconds * index / len(texts) + side * (layout.lag + rng.gauss(0, 0.3))
                times = (start, start + seconds / len(texts)) if layout.marks == "times" else None
                opening = opens and not index
                if rng.random() > layout.alike or (index and not all(bead)):
                    opening = rng.random() < layout.paragraphs * (0.1 if index and all(bead) else 1)
                lines[side] += opening
                row = rows + index * (not all(bead)) if layout.in_step else len(sides[side])
                leaf = max(0, round(row + (1 - layout.alike) * rng.gauss(0, 8))) // layout.page
                places = {"pages": layout.paging[0] * leaf + layout.paging[1] * side, "lines": lines[side]}
                place = str(places.get(layout.marks, ""))
                text = (_MARK.sub("", text).strip() or text) if layout.bare and not side else text
                sides[side].append(
                    Sentence(text, place, place, opening, 0, layout.verse, numbers[side], times=times)
                )
        rows += 1 if all(bead) else max(map(len, bead))
        clock, last = clock + seconds + rng.expovariate(1), (bead[1] or bead[0] or [last])[-1]
    return Example(sides, links)
