import random
import sqlite3
import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlata.align.cache import CachedEncoder
from parlata.align.drafts import open_aligner
from parlata.align.monotonic.aligner import Aligner
from parlata.align.monotonic.encoding import PairEncoder
from parlata.align.monotonic.lattice import Lattice
from parlata.align.monotonic.states import StateCache
from parlata.align.monotonic.word_vectors import WordVectors, unit
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.io.files import read_lines
from parlata.sources.bitext import Sentence
from pdfs import LANGUAGES, PIECES, texts
from support import shared

OURS, THEIRS = (texts(language, PIECES) for language in LANGUAGES)


@pytest.fixture(scope="module")
def aligner(labse, tmp_path_factory):
    scale = labse.parents[1] / "scales" / f"{labse.name}.json"
    with open_aligner(
        labse, scale, tmp_path_factory.mktemp("cache") / "vectors.sqlite", LANGUAGES, 2
    ) as opened:
        yield opened


def links_of(aligner, ours, theirs, **thresholds):
    sides = [[Sentence(text, "", "") for text in side] for side in (ours, theirs)]
    return aligner.align([sides], Thresholds(**thresholds))[0]


def aligned(aligner, ours, theirs):
    return [
        (" ".join(ours[i] for i in link.ours), " ".join(theirs[j] for j in link.theirs))
        for link in links_of(aligner, ours, theirs)
    ]


def fused(sentences):
    return ", ".join(text.rstrip(".") for text in sentences) + "."


def test_plain_text_is_aligned_with_little_embedding(aligner):
    before = aligner.encoder.cache.encoder.embedded
    assert aligned(aligner, OURS, THEIRS) == list(zip(OURS, THEIRS, strict=True))
    assert aligner.encoder.cache.encoder.embedded - before < len(OURS)


def test_a_long_text_that_its_words_leave_in_no_doubt_needs_no_encoder(aligner):
    lines = [list(read_lines(shared(f"data/flores200/{code}_Latn.dev")))[:200] for code in LANGUAGES]
    sides = [[Sentence(text, "", "") for text in side] for side in lines]
    before = aligner.encoder.cache.encoder.embedded
    [[links]], is_sure = aligner.sweep([sides], [Thresholds()])
    assert is_sure
    assert aligner.encoder.cache.encoder.embedded == before
    assert [link[:2] for link in links] == [(range(i, i + 1),) * 2 for i in range(200)]
    assert not aligner.sweep([[side[:20] for side in sides]], [Thresholds()]).is_sure


def test_a_clause_that_moved_to_the_next_sentence_joins_the_two(aligner):
    clauses = (
        "cu Giuseppe Pitrè, Rosa Balistreri e 24 studenti di Catania",
        "with Giuseppe Pitrè, Rosa Balistreri and 24 students from Catania",
    )
    ours, theirs = OURS[:30], THEIRS[:30]
    ours[20], theirs[21] = f"{ours[20][:-1]} {clauses[0]}.", f"{theirs[21][:-1]} {clauses[1]}."
    sure = [link[:2] for link in links_of(aligner, ours, theirs) if link.probability > 0.9]
    assert (range(20, 22), range(20, 22)) in sure


def test_links_of_three_to_one_and_two_to_two(aligner):
    ours = [*OURS[:5], fused(OURS[5:8]), *OURS[8:12], fused(OURS[12:14]), OURS[14], *OURS[15:30]]
    theirs = [*THEIRS[:12], THEIRS[12], fused(THEIRS[13:15]), *THEIRS[15:30]]
    found = aligned(aligner, ours, theirs)
    assert (ours[5], " ".join(THEIRS[5:8])) in found
    assert (" ".join(ours[10:12]), " ".join(theirs[12:14])) in found
    assert len(found) == 26


@pytest.mark.parametrize("missing", [0, 7, 18, 29])
def test_an_untranslated_sentence_is_not_glued_to_its_neighbour(aligner, missing):
    kept = [index for index in range(30) if index != missing]
    assert aligned(aligner, OURS[:30], [THEIRS[i] for i in kept]) == [(OURS[i], THEIRS[i]) for i in kept]


def test_pages_that_do_not_translate_each_other_are_skipped(aligner):
    ours, theirs = OURS[:20] + OURS[80:90] + OURS[20:40], THEIRS[:20] + THEIRS[90:] + THEIRS[20:40]
    assert aligned(aligner, ours, theirs) == list(zip(OURS[:40], THEIRS[:40], strict=True))


@pytest.mark.parametrize(("start", "count"), [(0, 10), (20, 10), (40, 10), (0, 50)])
def test_unrelated_texts_give_no_pairs(aligner, start, count):
    assert aligned(aligner, OURS[start:][:count], THEIRS[start + 50 :][:count]) == []


def test_articles_in_another_order_are_found(aligner):
    theirs = THEIRS[60:] + THEIRS[30:60] + THEIRS[:30]
    assert aligned(aligner, OURS, theirs) == list(zip(OURS, THEIRS, strict=True))


def test_verses_whose_words_cross_lines_are_merged(aligner):
    ours = ["Supra lu munti c'è na casa bianca,", "unni la sira canta lu ventu", "e dormi la luna."]
    theirs = [
        "On the mountain there is a white house,",
        "where the moon sleeps and the wind",
        "sings in the evening.",
    ]
    found = aligned(aligner, OURS[:10] + ours + OURS[10:20], THEIRS[:10] + theirs + THEIRS[10:20])
    assert found[10:12] == [(ours[0], theirs[0]), (" ".join(ours[1:]), " ".join(theirs[1:]))]


def test_verses_that_match_line_for_line_stay_apart(aligner):
    ours = ["La luna nasci supra lu mari", "e li stiddi dòrminu nta lu celu", "mentri me matri fa lu pani."]
    theirs = [
        "The moon rises over the sea",
        "and the stars sleep in the sky",
        "while my mother makes the bread.",
    ]
    found = aligned(aligner, OURS[:10] + ours + OURS[10:20], THEIRS[:10] + theirs + THEIRS[10:20])
    assert found[10:13] == list(zip(ours, theirs, strict=True))


def test_the_shortest_texts(aligner):
    assert aligned(aligner, OURS[:1], THEIRS[:1]) == [(OURS[0], THEIRS[0])]
    assert aligned(aligner, OURS[:3], []) == []


class Bag:
    """A stand-in encoder with no token vectors: a word's digits give its meaning in either language."""

    identity, dimension = "bag", 128
    table = np.random.default_rng(0).normal(size=(5000, dimension)).astype(np.float32)

    def embed(self, texts, language):
        rows = [
            self.table[[ord(c) - 0x4E00 - 5000 * (language == "b") for c in text if c > "z"]]
            for text in texts
        ]
        return unit(np.array([row.sum(axis=0) for row in rows], np.float32).reshape(-1, self.dimension))


NO_VECTORS = WordVectors(Path("no such encoder"))
MEMORY = sqlite3.connect(":memory:")
BLIND = Aligner(
    NO_VECTORS, PairEncoder(StateCache(CachedEncoder(Bag(), MEMORY), MEMORY), ("a", "b"), Scale(0, 1))
)


def book(size, seed=0):
    """Two languages that share no letter; the second lacks every twentieth sentence."""
    chance = random.Random(seed)
    words = [chance.choices(range(5000), k=chance.randint(5, 15)) for _ in range(size)]
    ours, theirs = (
        [" ".join(chr(0x4E00 + shift + w) for w in row) + "." for row in words] for shift in (0, 5000)
    )
    kept = [index for index in range(size) if index % 20 != 9]
    return ours, [theirs[index] for index in kept], kept


@settings(max_examples=25)
@given(
    size=st.integers(1, 40), seed=st.integers(0, 99), other=st.integers(0, 60), confidence=st.floats(0, 0.9)
)
def test_no_sentence_is_in_two_links(size, seed, other, confidence):
    ours, theirs, _ = book(size, seed)
    theirs[size // 2 : size // 2] = book(other, seed + 1)[1]
    links = links_of(BLIND, ours, theirs, confidence=confidence)
    for spans, side in (([x.ours for x in links], ours), ([x.theirs for x in links], theirs)):
        used = [index for span in spans for index in span]
        assert len(used) == len(set(used) & set(range(len(side))))
    assert all(confidence <= link.probability <= 1 for link in links)


def test_a_long_untranslated_stretch_is_crossed():
    ours, theirs, kept = book(120)
    theirs[60:60] = book(700, seed=1)[1]
    assert [link.ours.start for link in links_of(BLIND, ours, theirs)] == kept


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_a_book_of_ten_thousand_sentences_aligns_in_a_gigabyte():
    """The encoder comes on top of that."""
    folder = Path(__file__).parents[1]
    run = subprocess.run(
        [sys.executable, "-m", "unit.test_aligner"], cwd=folder, capture_output=True, check=True
    )
    right, kilobytes = map(float, run.stdout.split())
    assert right > 0.995
    assert kilobytes < 1_000_000


@given(st.lists(st.floats(-3, 3), min_size=21, max_size=21), st.floats(-2, 0), st.floats(-2, 0))
def test_probabilities_equal_those_of_listing_every_path(scores, gap, turn):
    shapes = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2)]
    links = [(i, j, a, b) for i, j in product(range(3), repeat=2) for a, b in shapes if max(i + a, j + b) < 3]

    def paths(i, j):
        steps = [(row, link) for row, link in enumerate(links) if link[:2] == (i, j)]
        return [[row, *rest] for row, (_, _, a, b) in steps for rest in paths(i + a, j + b)] or [[]]

    shares, total = np.zeros(len(links)), 0
    for path in paths(0, 0):
        steps = ["link", *("link" if all(links[row][2:]) else links[row][2:] for row in path)]
        changes = sum(gap if a == "link" else turn for a, b in pairwise(steps) if b not in (a, "link"))
        weight = np.exp(sum(scores[row] for row in path) + changes)
        shares[path] += weight
        total += weight
    posterior = Lattice(np.array(links)).posterior(np.array(scores), gap, turn)
    assert posterior.probabilities == pytest.approx(shares / total)
    assert posterior.log_total == pytest.approx(np.log(total), abs=1e-9)


if __name__ == "__main__":
    ours, theirs, kept = book(10_000)
    found = {(link.ours, link.theirs) for link in links_of(BLIND, ours, theirs)}
    right = sum((range(i, i + 1), range(j, j + 1)) in found for j, i in enumerate(kept))
    # Unlike getrusage, this leaves out the memory of the process that started this one.
    print(right / len(kept), Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
