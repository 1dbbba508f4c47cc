"""Two languages are told apart in any order, and right-to-left words are put in the order of reading."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlata.io.files import read_lines
from parlata.sources.pdf.bidi import in_reading_order
from parlata.sources.pdf.page import Face, Word
from parlata.sources.sides import sides
from pdfs import LANGUAGES, PIECES, texts
from support import shared


@settings(max_examples=10)
@given(st.randoms(), st.sampled_from([LANGUAGES, ("islandish", "eng"), ("islandish", "mainlandish")]))
def test_sentences_in_any_order_go_to_their_own_language(rng, languages):
    mixed = [(side, text) for side, code in enumerate(LANGUAGES) for text in texts(code, PIECES[:4])]
    mixed[1:] = rng.sample(mixed[1:], len(mixed) - 1)
    assert sides([text for _, text in mixed], languages) == [side for side, _ in mixed]


def test_one_language_is_not_split_in_two():
    assert set(sides(texts("eng", PIECES), ("islandish", "eng"))) == {1}


@pytest.mark.parametrize("pair", [("scn", "ita"), ("vec", "ita"), ("lmo", "fur"), ("ayr", "ewe")])
def test_close_or_unknown_languages_are_told_apart(pair):
    lines = [list(read_lines(shared(f"data/flores200/{code}_Latn.dev")))[:100] for code in pair]
    mixed = [(side, text) for side in (0, 1) for text in lines[side]]
    mixed[1:] = random.Random(0).sample(mixed[1:], len(mixed) - 1)
    found = sides([text for _, text in mixed], pair, first=pair[0])
    assert sum(side == own for side, (own, _) in zip(found, mixed, strict=True)) >= 0.97 * len(mixed)


@given(st.lists(st.sampled_from([["שלום"], ["עולם"], ["1923"], ["New", "York"]]), min_size=1, max_size=6))
def test_numbers_and_latin_names_keep_their_order_in_a_right_to_left_line(phrases):
    logical = [part for phrase in phrases for part in (["את"], phrase)]
    visual = [Word(text, 0, 1, 0, 10, Face()) for phrase in reversed(logical) for text in phrase]
    assert in_reading_order(visual, True).text == " ".join(text for phrase in logical for text in phrase)


def test_a_third_language_in_the_same_script_goes_to_neither_side_though_it_repeats_its_words():
    ours, theirs, third = (
        list(read_lines(shared(f"data/flores200/{code}_Latn.dev")))[:60] for code in ("deu", "eng", "ayr")
    )
    refrains = [" ".join(line.split()[:3]) for line in third[:20]]
    found = sides([*ours, *theirs, *third[:20], *refrains], ("deu", "eng"))
    assert found[:120] == [0] * 60 + [1] * 60
    assert found[120:].count(None) >= 32


@pytest.mark.parametrize("sentences", [1, 2, 6])
@pytest.mark.parametrize("step", [1, -1])
def test_one_paragraph_and_its_translation_are_told_apart(sentences, step):
    paragraphs = [" ".join(texts(code, PIECES)[:sentences]) for code in LANGUAGES]
    assert sides(paragraphs[::step], LANGUAGES) == [0, 1][::step]
