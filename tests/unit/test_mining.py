"""The miner on made-up languages, with an encoder that knows what each made-up word means."""

import random
import re
import sqlite3
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from parlata.align import surface
from parlata.align.cache import CachedEncoder
from parlata.align.encoder import Tokens
from parlata.align.mining.calibration import Calibration
from parlata.align.mining.comparable import Comparable, Rows
from parlata.align.mining.margin import margins, mutual_best
from parlata.align.mining.miner import mine
from parlata.align.surface import Surface
from parlata.align.word_cosines import MAX_WORDS
from parlata.config.wikipedia import MINED
from parlata.io.tables import Pair, read_mono, write_pairs
from parlata.sources.wikipedia.articles import Article, write_articles
from parlata.sources.wikipedia.gather import gather_wikipedia
from parlata.text.unmatched import pieces

RNG = random.Random(0)
WORDS = sorted({"".join(RNG.choices("bcdfglmnprstv", k=3)) for _ in range(1500)})
WORDS = ["".join(letter + RNG.choice("aeiou") for letter in word) for word in WORDS]
RELATED = {word: word.replace("o", "u").replace("e", "i") + "x" for word in WORDS}
UNRELATED = {word: "".join(RNG.choices("абвгдежзиклмнопрстуф", k=6)) for word in WORDS}
MEANINGS = {ours: word for language in (RELATED, UNRELATED) for word, ours in language.items()}


@cache
def word_vector(word):
    return np.random.default_rng(list(word.encode())).normal(size=256)


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


class SentenceEncoder:
    identity, dimension = "made up", 256

    def __init__(self, meanings=MEANINGS):
        self.meanings, self.seen = meanings, set()

    def states(self, text):
        self.seen.add(text)
        return np.array([word_vector(self.meanings.get(word, word)) for word in text.split()])

    def embed(self, texts, language):
        return np.array([unit(self.states(text).sum(axis=0)) for text in texts])


class Encoder(SentenceEncoder):
    def embed_tokens(self, texts, language):
        spans = (np.array([word.span() for word in re.finditer(r"\S+", text)]) for text in texts)
        return list(map(Tokens, self.embed(texts, language), (unit(self.states(t)) for t in texts), spans))


def kept(texts, encoder, **options):
    found = mine(texts, ("aaa", "bbb"), CachedEncoder(encoder, sqlite3.connect(":memory:")), **options)
    return [checked for checked in found if checked.link.score >= MINED.min_score]


def sentences(count, seed=2):
    rng = random.Random(seed)
    return [rng.sample(WORDS, rng.randint(10, 14)) for _ in range(count)]


def say(words, language=None):
    return " ".join(map(language.get, words) if language else words)


def articles(language, count, translated, ours=8, theirs=40, free=0.03, words=WORDS):
    """Texts whose first `translated` sentences correspond. Each has a few words that recur."""
    rng = random.Random(1)

    def sentence(subject):
        return rng.sample(subject, 2) + rng.sample(words, rng.randint(4, 12))

    def freely(words):
        return [rng.choice(WORDS) if rng.random() < free else word for word in words]

    texts = []
    for _ in range(count):
        subject = rng.sample(WORDS, 6)
        partner = [sentence(subject) for _ in range(theirs)]
        own = [*map(freely, partner[:translated]), *(sentence(subject) for _ in range(ours - translated))]
        texts.append(
            Comparable([" ".join(map(language.get, s)) for s in own], [" ".join(s) for s in partner])
        )
    return texts


def mined(texts, translated, encoder=None, **options):
    """How many kept links are right, how many wrong, and what share of the sentences was embedded."""
    encoder = encoder or Encoder()
    links = [checked.link for checked in kept(texts, encoder, **options)]
    right = sum(link.row == link.column < translated for link in links)
    return right, len(links) - right, len(encoder.seen) / sum(len(s) for t in texts for s in t.sentences)


def test_related_languages_need_little_embedding():
    right, wrong, embedded = mined(articles(RELATED, 80, 2, theirs=80), 2)
    assert right >= 150
    assert wrong <= 3
    assert embedded < 0.2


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
    kept(stubs, encoder, max_per_template=3)
    assert len(encoder.seen) < 130  # A hundred of them give the language's mean vector.


def test_shifted_rows_of_a_table_score_low():
    (text,) = articles(RELATED, 1, 200, 200, 200)
    ours, theirs = text.sentences
    theirs = [theirs[n + 1 if n % 10 < 4 else n] for n in range(200)]
    blocks = [Rows(ours[n : n + 50], theirs[n : n + 50]) for n in range(0, 200, 50)]
    rows = [checked.link.row % 10 for checked in kept(blocks, Encoder())]
    assert min(rows) >= 4
    assert len(rows) >= 110


@pytest.mark.parametrize(
    ("language", "encoder"),
    [(UNRELATED, Encoder()), (RELATED, Encoder({})), (RELATED, SentenceEncoder())],
    ids=["by the encoder", "by cognates", "with no tokens"],
)
@pytest.mark.parametrize("side", [0, 1])
def test_a_clause_on_one_side_is_marked_and_costs_the_pair_its_place(language, encoder, side):
    rows = [[words, words] for words in sentences(50)]
    added = [words[:6] for words in sentences(15, seed=3)]
    for row, clause in zip(rows, added, strict=False):
        row[side] = [*row[side][:4], *clause, *row[side][4:]]
    table = Rows([say(ours, language) for ours, _ in rows], [say(theirs) for _, theirs in rows])
    found = mine([table], ("aaa", "bbb"), CachedEncoder(encoder, sqlite3.connect(":memory:")))
    assert [checked.link.row for checked in found if checked.link.score >= MINED.min_score] == [
        *range(15, 50)
    ]
    marked = [
        [piece for piece, mark in pieces(table.sentences[side][link.row], unmatched[side]) if mark]
        for link, unmatched in found
    ]
    clauses = [[say(clause, None if side else language)] for clause in added]
    assert sum(map(list.__eq__, marked, clauses)) >= 11  # Made-up words are often cognates by chance.
    assert not any(marked[15:])


def test_other_words_count_against_a_pair_only_as_far_as_the_encoder_reads_the_language():
    theirs = sentences(50)
    swapped = [[*words[:-4], *other[:4]] for words, other in zip(theirs, sentences(15, seed=3), strict=False)]
    texts = [say(words, RELATED) for words in [*swapped, *theirs[15:]]], list(map(say, theirs))
    assert len(kept([Rows(*texts)], Encoder())) == 35
    assert len(kept([Rows(*texts)], Encoder({}))) >= 48


def test_quotations_do_not_make_a_language_seem_well_read():
    theirs = sentences(50)
    free = [[*words[:-3], *other[:3]] for words, other in zip(theirs, sentences(15, seed=3), strict=False)]
    ours = [*(say(words, RELATED) for words in free), *map(say, theirs[15:])]
    assert len(kept([Rows(ours, list(map(say, theirs)))], Encoder({}))) >= 48


def test_trusted_pairs_teach_a_language_that_the_encoder_does_not_know():
    rng = random.Random(4)
    known = [rng.sample(WORDS[:400], 10) for _ in range(150)]
    trusted = [(say(words, UNRELATED), say(words)) for words in known]
    assert mined(articles(UNRELATED, 20, 4, words=WORDS[:400]), 4, Encoder({}))[0] < 10
    right, wrong, _ = mined(articles(UNRELATED, 20, 4, words=WORDS[:400]), 4, Encoder({}), trusted=trusted)
    assert right >= 70
    assert wrong <= 2


@pytest.mark.parametrize("side", [0, 1])
def test_one_sentence_translated_as_two_is_one_pair(side):
    texts = articles(RELATED, 20, 4, free=0)
    wholes = [text.pair(2, 2) for text in texts]
    for text in texts:
        words = text.sentences[side][2].split()
        text.sentences[side][2:3] = say(words[: len(words) // 2]), say(words[len(words) // 2 :])
    texts = [Comparable(*text.sentences) for text in texts]
    links = [checked.link for checked in kept(texts, Encoder())]
    assert len({texts[link.text].pair(link.row, link.column) for link in links} & set(wholes)) >= 19
    assert len(links) <= 81
    assert [texts[0].numbers(side, place) for place in (1, 2, 3)] == ["2", "3-4", "5"]


def test_the_order_of_a_passage_settles_a_tie():
    """The partner says the same twice, in another order of words; the first is outside the passage."""
    texts = []
    for text in articles(RELATED, 20, 5, theirs=20, free=0):
        ours, theirs = text.sentences
        first, second, *rest = theirs[2].split()
        theirs[2] = say([second, first, *rest])
        texts.append(Comparable(ours, [say([first, second, *rest]), *theirs[10:], *theirs[:10]]))
    assert [c.link.column for c in kept(texts, Encoder()) if c.link.row == 2] == [13] * 20


def test_a_lexicon_is_learned_from_pairs():
    translations = [(f"cadrega {word}", f"sedia {word[::-1]}") for word in WORDS[:20]]
    scorer = Surface(*zip(*translations, strict=True))
    before = scorer.similarity(["cadrega"], ["sedia", "tavolo"])
    scorer.learn(translations)
    assert (scorer.similarity(["cadrega"], ["sedia", "tavolo"]) - before)[0] == pytest.approx([1, 0], abs=0.1)


SENTENCES = st.lists(st.text("ab è'.Ж7", min_size=1, max_size=12), min_size=1, max_size=5)


@settings(max_examples=25, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.text("ab è'.Ж7中ʼ\u0301", min_size=1).filter(str.strip)] * 2), min_size=1, max_size=4
    )
)
def test_any_row_gets_a_probability_and_marks_that_fit_its_texts(rows):
    table = Rows(*zip(*rows, strict=True))
    found = mine([table], ("aaa", "bbb"), CachedEncoder(Encoder(), sqlite3.connect(":memory:")), rows)
    assert len(found) == len(rows)
    for link, unmatched in found:
        assert 0 <= link.score <= 1
        for text, spans in zip(rows[link.row], unmatched, strict=True):
            assert "".join(piece for piece, _ in pieces(text, spans)) == text


def test_words_past_the_limit_count_as_unmatched():
    words = WORDS[: 4 * MAX_WORDS]
    assert kept([Rows([say(words[:MAX_WORDS], RELATED)], [say(words[:MAX_WORDS])])], Encoder())
    assert not kept([Rows([say(words, RELATED)], [say(words)])], Encoder())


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


def test_sentences_that_were_mined_as_one_leave_the_monolingual_text(tmp_path):
    own, shard, notes, mono = (tmp_path / name for name in ("own.jsonl", "0.tsv", "notes.json", "mono.jsonl"))
    write_articles(own, [Article("1", "1", "Pò", ["A l'é un fium.", "A l'é longh.", "A nass al Monvis."])])
    write_pairs(shard, ("pms", "ita"), [Pair("A l'é un fium. A l'é longh.", "È un lungo fiume.", score=0.9)])
    gather_wikipedia("pms", ("pms", "ita"), own, [shard], [], 0.5, 3, tmp_path / "links.tsv", mono, notes)
    assert [text.text for text in read_mono(mono)] == ["A nass al Monvis."]
