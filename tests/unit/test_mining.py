"""The miner on made-up languages, with an encoder that knows what each made-up word means."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from parlata.align import surface
from parlata.align.mining.calibration import Calibration
from parlata.align.mining.comparable import Comparable, Rows
from parlata.align.mining.margin import margins, mutual_best
from parlata.align.mining.miner import mine
from parlata.align.mining.shortlist import MAX_SIBLINGS
from parlata.align.surface import Surface
from parlata.config.wikipedia import MINED

CHANCE = random.Random(0)
WORDS = sorted({"".join(CHANCE.choices("bcdfglmnprstv", k=3)) for _ in range(1500)})
WORDS = ["".join(letter + CHANCE.choice("aeiou") for letter in word) for word in WORDS]
RELATED = {word: word.replace("o", "u").replace("e", "i") + "x" for word in WORDS}
UNRELATED = {word: "".join(CHANCE.choices("абвгдежзиклмнопрстуф", k=6)) for word in WORDS}
MEANINGS = {ours: word for language in (RELATED, UNRELATED) for word, ours in language.items()}


@cache
def word_vector(word):
    return np.random.default_rng(list(word.encode())).normal(size=256)


class Encoder:
    def __init__(self):
        self.seen = set()

    def embed(self, texts, language):
        self.seen.update(texts)
        sums = [sum(word_vector(MEANINGS.get(word, word)) for word in text.split()) for text in texts]
        return np.array([vector / np.linalg.norm(vector) for vector in sums], np.float32).reshape(-1, 256)


def articles(language, count, translated, ours=8, theirs=40):
    """Texts whose first `translated` sentences correspond. Each has a few words that recur."""
    chance = random.Random(1)

    def sentence(subject):
        return chance.sample(subject, 2) + chance.sample(WORDS, chance.randint(4, 12))

    def freely(words):
        return [chance.choice(WORDS) if chance.random() < 0.15 else word for word in words]

    texts = []
    for _ in range(count):
        subject = chance.sample(WORDS, 6)
        partner = [sentence(subject) for _ in range(theirs)]
        own = [*map(freely, partner[:translated]), *(sentence(subject) for _ in range(ours - translated))]
        texts.append(
            Comparable([" ".join(map(language.get, s)) for s in own], [" ".join(s) for s in partner])
        )
    return texts


def mined(texts, translated):
    """How many kept links are right, how many wrong, and what share of the sentences was embedded."""
    encoder = Encoder()
    kept = [link for link in mine(texts, ("aaa", "bbb"), encoder) if link.score >= MINED.min_score]
    right = sum(link.row == link.column < translated for link in kept)
    return right, len(kept) - right, len(encoder.seen) / sum(len(side) for t in texts for side in t.sentences)


def test_related_languages_need_little_embedding():
    right, wrong, embedded = mined(articles(RELATED, 80, 4), 4)
    assert right >= 310
    assert wrong <= 3
    assert embedded < 0.15


def test_where_the_surface_says_nothing_the_encoder_finds_the_pairs():
    right, wrong, _ = mined(articles(UNRELATED, 80, 4), 4)
    assert right >= 300
    assert wrong <= 3


def test_easy_pairs_do_not_hide_those_that_only_the_encoder_sees():
    right, _, _ = mined(articles(RELATED, 60, 4) + articles(UNRELATED, 60, 4), 4)
    assert right >= 440


@pytest.mark.parametrize("language", [RELATED, UNRELATED], ids=["related", "unrelated"])
def test_texts_with_no_translation_give_next_to_no_pair(language):
    assert mined(articles(language, 40, 0), 0)[1] <= 1


@pytest.mark.parametrize(("count", "size"), [(1, 1), (5, 1), (2, 3)])
def test_the_smallest_inputs_are_judged_too(count, size):
    assert mined(articles(RELATED, count, size, size, size), size)[:2] == (count * size, 0)
    assert mined(articles(RELATED, count, 0, size, size), 0)[:2] == (0, 0)


def test_a_bots_sentences_are_not_all_embedded():
    stubs = [Comparable([f"Lòc{n} a l'é un pais ëd {n} ànime."], ["Nulla di simile."]) for n in range(300)]
    encoder = Encoder()
    mine(stubs, ("aaa", "bbb"), encoder)
    assert len(encoder.seen) == MAX_SIBLINGS + 1


def test_shifted_rows_of_a_table_score_low():
    (text,) = articles(RELATED, 1, 200, 200, 200)
    ours, theirs = text.sentences
    theirs = [theirs[n + 1 if n % 10 < 4 else n] for n in range(200)]
    links = mine(
        [Rows(ours[n : n + 50], theirs[n : n + 50]) for n in range(0, 200, 50)], ("a", "b"), Encoder()
    )
    kept = [link.row % 10 for link in links if link.score >= MINED.min_score]
    assert len(links) == 200
    assert min(kept) >= 4
    assert len(kept) >= 90


def test_a_lexicon_is_learned_from_pairs():
    translations = [(f"cadrega {word}", f"sedia {word[::-1]}") for word in WORDS[:20]]
    scorer = Surface(*zip(*translations, strict=True))
    before = scorer.similarity(["cadrega"], ["sedia", "tavolo"])
    scorer.learn(translations)
    assert (scorer.similarity(["cadrega"], ["sedia", "tavolo"]) - before)[0] == pytest.approx([1, 0], abs=0.1)


SENTENCES = st.lists(st.text("ab è'.Ж7", min_size=1, max_size=12), min_size=1, max_size=5)


@given(SENTENCES, SENTENCES)
def test_a_surface_similarity_does_not_depend_on_its_tile(ours, theirs):
    scorer = Surface(ours, theirs)
    whole = scorer.similarity(ours, theirs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(surface, "_TILE", 2)
        assert scorer.similarity(ours, theirs) == pytest.approx(whole, abs=1e-5)


@given(
    arrays(np.float32, st.tuples(st.integers(1, 5), st.integers(1, 5)), elements=st.floats(0, 2, width=32))
)
def test_margins_equal_their_definition_and_no_sentence_is_used_twice(similarity):
    found = margins(similarity, 0.5)
    for (row, column), value in np.ndenumerate(similarity):
        others = np.delete(similarity[row], column), np.delete(similarity[:, column], row)
        rivals = [rival for side in others for rival in sorted([*side, 0.5, 0.5])[-2:]]
        assert found[row, column] == pytest.approx(value - np.mean(rivals), abs=1e-5)
    rows, columns, _ = mutual_best(found)
    assert len(set(rows)) == len(set(columns)) == len(rows) > 0


@given(st.lists(st.tuples(st.floats(-2, 3), st.floats(-1, 2) | st.just(np.nan)), max_size=30))
def test_a_larger_margin_never_scores_lower(matches):
    scores = Calibration.fit(*np.array(matches).reshape(-1, 2).T).probability(np.linspace(-3, 4, 50))
    assert np.all(np.diff(scores) >= 0)
