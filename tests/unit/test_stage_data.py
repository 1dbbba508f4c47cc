"""Batches, noise, aligned phrases and synthetic pairs."""

import logging
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import invented
from parlata import ROOT
from parlata.config.recipes import Stage
from parlata.config.stage_data import Denoising, ParallelData, Selection
from parlata.corpus.training import MONO_COLUMNS
from parlata.io.files import read_json
from parlata.io.tables import Pair, read_pairs, write_pairs, write_table
from parlata.models import back_translation
from parlata.models.data.patchwork import Patchwork, phrase_pairs, with_links
from parlata.models.data.sample import sentences_in
from parlata.models.data.schedule import MASK, Dataset, Schedule, batched, bucketed
from parlata.models.decoder import Decoder
from parlata.models.network.dropout import dropout
from parlata.models.network.packing import pack
from parlata.models.network_decoder import halves
from parlata.models.synthetic import fault, select_synthetic
from parlata.models.vocabulary import Example, TextPair, Vocabulary

STORED = ROOT / "tests/stored/model-format-1"
WAY = invented.LANGUAGES
TEXTS = [TextPair(*pair.texts, WAY) for pair in invented.pairs(300, vocabulary=60)]
LENGTHS = st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40)), min_size=1)


@given(LENGTHS, st.integers(16, 300))
def test_batches_hold_every_example_within_the_budget(lengths, tokens):
    examples = [Example([number] * one, [number] * other) for number, (one, other) in enumerate(lengths)]
    batches = list(batched(examples, tokens))
    assert [example for batch in batches for example in batch] == examples
    assert all(len(batch) == 1 or sum(example.size for example in batch) <= tokens for batch in batches)
    even = list(bucketed(examples, tokens, random.Random(0)))
    assert sorted(example for batch in even for example in batch) == sorted(examples)
    assert all(len(batch) == 1 or sum(example.size for example in batch) <= tokens for batch in even)


def test_even_batches_keep_short_examples_from_long_ones():
    examples = [Example([0] * length, [0] * length) for length in (5, 50) * 200]
    batches = list(bucketed(examples, 1000, random.Random(0)))
    assert sum(len({example.longest for example in batch}) > 1 for batch in batches) <= 3 < len(batches) / 5


@given(LENGTHS)
def test_a_packed_token_attends_to_all_of_its_own_source_and_no_other(lengths):
    source, target = pack(lengths, "cpu")
    seen = target.flat(target.mask(source, torch.float32)[:, 0] == 0).sum(-1)
    assert seen.tolist() == [one for one, other in lengths for _ in range(other)]
    tokens = torch.arange(sum(one for one, _ in lengths))[:, None]
    assert torch.equal(source.flat(source.in_rows(tokens)), tokens)


def test_dropout_drops_its_share_keeps_the_mean_and_differs_each_time():
    torch.manual_seed(0)
    first, second = (dropout(torch.ones(300, 300), 0.3, True) for _ in range(2))
    assert float((first == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(first.mean()) == pytest.approx(1, abs=0.02)
    assert float(((first == 0) & (second == 0)).float().mean()) == pytest.approx(0.09, abs=0.01)


def test_noise_has_its_rates_and_is_new_in_each_epoch():
    dataset, rng = Dataset(TEXTS, noise=Denoising(type="denoising")), random.Random(0)
    first, second = dataset.epoch(rng), dataset.epoch(rng)
    assert first != second and [text.target for text in first] == [text.target for text in TEXTS]
    whole, left = ([word for text in texts for word in text.source.split()] for texts in (TEXTS, first))
    assert len(left) / len(whole) == pytest.approx(0.9, abs=0.02)
    assert left.count(MASK) / len(whole) == pytest.approx(0.15, abs=0.02)


def test_bpe_dropout_changes_the_pieces_by_the_seed_and_never_the_text():
    vocabulary = Vocabulary.of_folder(STORED)
    plain, one, same, other = (
        vocabulary.encode(TEXTS, share, random.Random(seed))
        for share, seed in ((0, 0), (0.2, 0), (0.2, 0), (0.2, 1))
    )
    assert one == same and plain != one != other
    assert [vocabulary.decode(vocabulary.tokens(example.source)) for example in one] == [
        t.source for t in TEXTS
    ]


def test_a_patchwork_is_a_true_translation_that_the_corpus_does_not_hold():
    meaning = dict(zip(invented.WORDS, invented.TRANSLATIONS, strict=True))
    patchworks = Patchwork(with_links(TEXTS)).sample(200, random.Random(0))
    right = [
        [meaning.get(word, word) for word in text.source.lower().replace(".", "").split()]
        == text.target.lower().replace(".", "").split()
        for text in patchworks
    ]
    assert sum(right) > 180 and {text.source for text in patchworks}.isdisjoint(text.source for text in TEXTS)


@given(st.lists(st.lists(st.text("abè'’.,-1 ", min_size=1, max_size=30), min_size=2, max_size=2), min_size=1))
def test_any_pairs_can_be_linked_cut_and_encoded(pairs):
    texts = with_links([TextPair(*(" ".join(side.split()) or "a" for side in pair), WAY) for pair in pairs])
    for text in texts:
        assert tuple(" ".join(phrase[side] for phrase in phrase_pairs(text)) for side in (0, 1)) == text[:2]
    stage = Stage(patchwork=2, misspelling=0.5, guided_attention=1, subword_dropout=0.1, epochs=1)
    for example in next(Schedule([Dataset(texts)], Vocabulary.of_folder(STORED), stage, 0).batches()):
        assert len(example.links) in (0, len(example.target)) and max([0, *example.links]) < len(
            example.source
        )


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ([], "scn-eng eng-scn scn-ita ita-scn ita-eng eng-ita"),
        (["partner-own"], "eng-scn ita-scn"),
        (["partner-partner", "scn-ita"], "scn-ita ita-eng eng-ita"),
        (["own-fra"], ""),
    ],
)
def test_directions_are_chosen_among_the_corpora(patterns, expected):
    corpora = [("scn", "eng"), ("scn", "ita"), ("ita", "eng")]
    found = ParallelData(type="parallel", directions=patterns).among(corpora, "scn")
    assert " ".join(map("-".join, found)) == expected


@pytest.mark.parametrize(
    ("italian", "sicilian", "reason"),
    [
        ("Il lupo è nel bosco", "Lu lupu è nta lu voscu", None),
        ("Marco è nel bosco", "Marco è nta lu voscu", None),
        ("", "Lu lupu è nta lu voscu", "empty"),
        ("Il <unk> è nel bosco", "Lu lupu è nta lu voscu", "unknown_token"),
        ("Il lupo", "Lu lupu", "too_short"),
        ("no no no no no no no no no", "Lu lupu si nni", "length_ratio"),
        ("La casa è granni assai", "La casa è granni assai!", "copy"),
        ("Nella foresta vive la belva", "Lu lupo è nta lu bosco", "foreign_endings"),
    ],
)
def test_the_papers_filters(italian, sicilian, reason):
    select = Selection(min_words=4, max_similarity=0.9, check_endings=True)
    assert fault(Pair(italian, sicilian), ("ita", "scn"), select) == reason


@pytest.mark.parametrize(("select", "kept"), [({"best": 3}, [2, 3, 4]), ({"worst": 2}, [9, 8])])
def test_selection_follows_the_score_and_passes_the_guard(tmp_path, select, kept):
    made = [Pair(*text[:2], score=n, extra={"source": "mono"}) for n, text in enumerate(TEXTS[:10])]
    write_pairs(tmp_path / "shard.tsv", WAY, made, ["source"])
    write_pairs(tmp_path / "test.tsv", WAY, [Pair(made[0].text, "x"), Pair("y", made[1].partner_text)])
    outputs = [tmp_path / name for name in ("train.tsv", "removed.tsv", "notes.json")]
    select_synthetic(
        [tmp_path / "shard.tsv"], WAY, Selection(**select), [tmp_path / "test.tsv"], ["t"], [], *outputs
    )
    assert [pair.score for pair in read_pairs(outputs[0])] == kept
    counts = read_json(outputs[2])["counts"]["pairs"]
    assert sum(counts.values()) == 10 and counts.get("leak") == (2 if "best" in select else None)


@pytest.mark.parametrize("dying", ["translate", "score"])
def test_back_translation_and_scoring_resume_but_never_from_other_work(tmp_path, monkeypatch, caplog, dying):
    monkeypatch.setattr(back_translation, "_SENTENCES_IN_A_SAVE", 5)
    made = invented.pairs(40, lengths=(2, 4), vocabulary=12)
    write_table(tmp_path / "mono.tsv", MONO_COLUMNS, (["s", "", "duo", pair.partner_text] for pair in made))

    def run(saves, beam=1):
        paths = tmp_path / "mono.tsv", STORED, STORED
        caplog.clear()
        with caplog.at_level(logging.INFO):
            back_translation.back_translate(
                *paths, WAY, None, beam, (2, 2), tmp_path / saves, "", 1, tmp_path / "out"
            )
        return list(read_pairs(tmp_path / "out")), caplog.text.count("saved earlier")

    whole, _ = run("whole")
    assert [pair.partner_text for pair in whole] == [pair.partner_text for pair in made[1::2]]
    assert sum(one.text == other.text for one, other in zip(whole, made[1::2], strict=True)) > 8
    work, calls = getattr(Decoder, dying), iter(range(2))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Decoder, dying, lambda *given, **more: next(calls) * [] or work(*given, **more))
        run("killed")
    assert run("killed") == (whole, 2 if dying == "translate" else 6)
    assert run("killed", beam=2)[1] == 0


@given(st.lists(st.text("ab,(", min_size=2, max_size=9), min_size=1))
def test_a_long_sentence_is_halved_with_nothing_lost(words):
    first, second = halves(sentence := " ".join(words))
    assert first and second and (" " if len(words) > 1 else "").join((first, second)) == sentence


def test_halves_are_cut_at_a_pause_or_before_a_little_word():
    assert halves("Quannu chiovi, li turri antichi parunu niuri")[0] == "Quannu chiovi,"
    assert halves("Li turri di lu casteddu parunu niuri")[0] == "Li turri"


def test_words_are_counted_in_a_script_with_no_spaces(tmp_path):
    write_table(tmp_path / "mono", ["language", "text"], [["zho", "我们今天去图书馆看书。"], ["zho", "好。"]])
    assert [row["text"] for row in sentences_in(tmp_path / "mono", "zho", None, 3)] == [
        "我们今天去图书馆看书。"
    ]
