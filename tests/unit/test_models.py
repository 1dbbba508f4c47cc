import logging

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import CHRF
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import invented
from invented import LANGUAGES
from parlata.config.recipes import Recipe
from parlata.errors import ParlataError
from parlata.files import read_json
from parlata.models import trainer
from parlata.models.batches import Example, pack
from parlata.models.decoder import Decoder
from parlata.models.train import train_model
from parlata.models.vocabulary import Vocabulary
from parlata.tables import Pair, write_pairs

PAIRS = invented.pairs(1240, lengths=(2, 4), vocabulary=12)
UNSEEN = PAIRS[1200:]
SHAPE = {"vocabulary": 400, "width": 48, "feed_forward": 96, "encoder_layers": 1, "decoder_layers": 1}


def train(folder, name="model", pairs=PAIRS[:1100], **stage):
    write_pairs(folder / "train.tsv", LANGUAGES, pairs)
    write_pairs(folder / "valid.tsv", LANGUAGES, PAIRS[1100:1200])
    stage = {"max_steps": 20, "epochs": 100, "batch_tokens": 800, "learning_rate": 0.01} | stage
    recipe = Recipe.model_validate({"base": SHAPE, "stages": [stage]})
    tables = [folder / "train.tsv"], [0], [folder / "valid.tsv"]
    train_model(name, recipe, *tables, folder / "checkpoints", "code", 1, folder / name)
    return folder / name


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("model"), max_steps=600)


def test_it_learns_both_directions(model):
    sides = dict(zip(LANGUAGES, zip(*(pair.texts for pair in UNSEEN), strict=True), strict=True))
    for source, target in (LANGUAGES, LANGUAGES[::-1]):
        outputs = Decoder(model, beam=2, threads=1).translate(sides[source], source, target)
        assert CHRF().corpus_score(outputs, [sides[target]]).score > 80


def test_transformers_loads_it_and_agrees_with_the_decoder(model):
    tokenizer = AutoTokenizer.from_pretrained(model, src_lang="duo_Latn")
    sources = [pair.partner_text for pair in UNSEEN]
    generated = AutoModelForSeq2SeqLM.from_pretrained(model).generate(
        **tokenizer(sources, return_tensors="pt", padding=True),
        forced_bos_token_id=tokenizer.convert_tokens_to_ids("uno_Latn"),
        max_length=30,
    )
    expected = tokenizer.batch_decode(generated, skip_special_tokens=True)
    assert Decoder(model, beam=1, threads=1).translate(sources, "duo", "uno") == expected


def test_one_line_comes_out_for_each_line_in(model):
    decoder = Decoder(model, beam=2, threads=1)
    sentences = [pair.text for pair in UNSEEN[:3]]
    lines = [" ".join(sentences), "", " ".join(invented.WORDS[:700]), "Ж\r€"]
    joined, empty, long, _ = decoder.translate(lines, *LANGUAGES)
    assert (joined, empty) == (" ".join(decoder.translate(sentences, *LANGUAGES)), "") and long
    with pytest.raises(ParlataError, match="no token 'fra_Latn'"):
        decoder.translate(sentences, "uno", "fra")


def test_special_tokens_in_a_sentence_stay_text(model):
    vocabulary = Vocabulary((model / "tokenizer.json").read_text())
    (ids,) = vocabulary.encode(["a </s> duo_Latn b"], "uno")
    assert vocabulary.tokens([ids[0], ids[-1]]) == ["uno_Latn", "</s>"]
    assert vocabulary.decode(vocabulary.tokens(ids)) == "a </s> duo_Latn b"


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, caplog):
    (tmp_path / "whole").mkdir()
    whole = train(tmp_path / "whole", copy_task=0.5)
    schedule = trainer._schedule

    def dying(step, *rest):
        if step == 14:
            raise KeyboardInterrupt
        return schedule(step, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "_schedule", dying)
        train(tmp_path, copy_task=0.5)
    with caplog.at_level(logging.INFO):
        resumed = train(tmp_path, copy_task=0.5)
        assert "Resuming after update 12" in caplog.text
        assert (resumed / "model.safetensors").read_bytes() == (whole / "model.safetensors").read_bytes()

        caplog.clear()
        train(tmp_path, "other data", PAIRS[1:1100], copy_task=0.5)
        train(tmp_path, "other settings", copy_task=0.4)
        assert "Resuming" not in caplog.text


def test_the_best_validated_weights_are_kept(tmp_path, monkeypatch):
    seen = []

    def validate(model, *_):
        seen.append(model.lm_head.weight.detach().clone())
        return abs(len(seen) - 4) + 1.0

    monkeypatch.setattr(trainer, "_validate", validate)
    assert torch.equal(AutoModelForSeq2SeqLM.from_pretrained(train(tmp_path)).lm_head.weight, seen[3])


def test_a_non_finite_loss_fails_and_saves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_validate", lambda *_: float("nan"))
    with pytest.raises(ParlataError, match="validation loss became nan"):
        train(tmp_path)
    assert not list(tmp_path.glob("checkpoints/*.pt"))


def test_long_pairs_are_counted_not_cut(tmp_path):
    folder = train(tmp_path, pairs=[*PAIRS[:50], Pair("a " * 300, "b")], max_steps=1)
    (stage,) = read_json(folder / "training.json")["stages"]
    assert (stage["pairs"], stage["too_long"]) == (50, 1)
    assert "| 1 | 50 | 1 |" in (folder / "README.md").read_text()


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40))), st.integers(16, 300))
def test_batches_hold_every_example_within_the_budget(lengths, tokens):
    examples = [
        Example([number] * source, [number] * target) for number, (source, target) in enumerate(lengths)
    ]
    batches = pack(examples, tokens)
    assert sorted(example for batch in batches for example in batch) == examples
    for batch in batches:
        padded = len(batch) * sum(max(map(len, side)) for side in zip(*batch, strict=True))
        assert len(batch) == 1 or padded <= tokens
