import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import invented
from parlata.lexicon.lexicon import Lexicon, words_of
from parlata.lexicon.spelling import SAME, Spelling

PAIRS = [tuple(map(words_of, pair.texts)) for pair in invented.pairs(300, vocabulary=100)]
OURS, THEIRS = invented.WORDS[:100], invented.TRANSLATIONS[:100]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon().learn(PAIRS)


def test_each_word_finds_its_translation(lexicon):
    strengths = lexicon.strengths(OURS, THEIRS)
    assert strengths.diagonal().min() > 0.9
    assert (strengths > 0.5).mean() < 0.02  # Some words share a stem.
    assert lexicon.lifts(OURS, THEIRS).argmax(axis=1).tolist() == list(range(100))
    assert {(a, b) for a, b, count in lexicon.translations() if count > 5} == set(
        zip(OURS, THEIRS, strict=True)
    )


def test_words_are_linked_in_any_order():
    turned = [(ours, theirs[::-1]) for ours, theirs in PAIRS if len(set(ours)) == len(ours)]
    for (ours, _), links in zip(turned, Lexicon().link_words(turned), strict=True):
        assert links == [(place, len(ours) - 1 - place) for place in range(len(ours))]


@pytest.mark.parametrize("inflect", ["{}xanaka", "waku{}"])
def test_an_unseen_form_is_known_by_its_stem(lexicon, inflect):
    long = [index for index, word in enumerate(OURS) if len(word) > 4]
    lifts = lexicon.lifts([inflect.format(OURS[index]) for index in long], THEIRS)
    assert np.mean(lifts.argmax(axis=1) == long) > 0.9


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("ⵙⵜⴰⴷⴼⵓⵔ", "Stanford"),
        ("ስታንፎርድ", "Stanford"),
        ("Москва", "Moskau"),
        ("北京", "Beijing"),
        ("٢٨", "28"),
    ],
)
def test_names_and_numbers_are_recognised_across_scripts(ours, theirs):
    others = ["harbour", "mountain", "cold", "82", "280"]
    strengths = Lexicon().strengths(words_of(ours), [*words_of(theirs), *others])[0]
    assert strengths[0] > 0.3 and not strengths[1:].any()


def test_a_habit_of_spelling_is_learned():
    respelled = [(word, word.replace("l", "x")) for word in invented.WORDS[:400]]
    unseen = [word for word in invented.WORDS[400:] if word.count("l") == 2]
    before, after = (
        spelling.scores(unseen, [word.replace("l", "x") for word in unseen]).diagonal().mean()
        for spelling in (Spelling.by_sound(), Lexicon().learn(([a], [b]) for a, b in respelled).spelling)
    )
    assert before < 2 and after > 5


def test_a_dictionary_entry_counts_at_once_but_a_guess_does_not_vouch_for_itself():
    entries = [(["uta"], ["house"]), (["jach", "uta"], ["palace"])]
    assert Lexicon().learn(entries).strengths(["uta"], ["house", "dog"]).tolist() == [[1, 0]]
    assert not Lexicon().learn(entries[:1] * 9, guessed=True).strengths(["uta"], ["house"]).any()


def test_pairs_can_be_forgotten(lexicon):
    rest = lexicon.without(pair for pair in PAIRS if OURS[0] in pair[0])
    assert not rest.strengths(OURS[:1], THEIRS[:1]).any()
    assert rest.strengths(OURS[1:], THEIRS[1:]).diagonal().min() > 0.9
    assert rest.learn(PAIRS).strengths(OURS[:1], THEIRS[:1]).all()


def test_many_batches_teach_as_one_does(monkeypatch):
    monkeypatch.setattr("parlata.lexicon.lexicon._CELLS_AT_ONCE", 8000)
    shuffled = [(ours, random.Random(0).sample(theirs, len(theirs))) for ours, theirs in PAIRS]
    assert Lexicon().learn(shuffled).strengths(OURS, THEIRS).diagonal().mean() > 0.95


WORDS = st.lists(st.text("axé7中ⵣ?", min_size=1, max_size=20), max_size=5)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.tuples(WORDS, WORDS), max_size=4), WORDS, WORDS)
def test_any_pairs_are_learned_and_stored(tmp_path_factory, pairs, ours, theirs):
    path = tmp_path_factory.mktemp("lexicon") / "lexicon.npz"
    learned = Lexicon().learn(pairs)
    learned.write(path)
    strengths = Lexicon.read(path).strengths(ours, theirs)
    assert strengths.shape == (len(ours), len(theirs)) and ((strengths >= 0) & (strengths <= 1)).all()
    assert strengths.tolist() == learned.strengths(ours, theirs).tolist()
    assert (learned.spelling.scores(ours, theirs) <= SAME).all()
    for (one, other), links in zip(pairs, learned.link_words(pairs), strict=True):
        assert all(0 <= i < len(one) and 0 <= j < len(other) for i, j in links)
