"""The trainer, on models from scratch."""

import json
import logging
import os
import shutil
import signal
import subprocess
import sys

import pytest
import torch
from sacrebleu import CHRF
from safetensors.torch import load_file

from parlata import ROOT
from parlata.config.recipes import Stage
from parlata.corpus.permissions import Permissions, Terms
from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json, write_lines
from parlata.io.tables import Pair
from parlata.models import trainer
from parlata.models.decoder import Decoder
from parlata.models.known_words import save_words
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.start import open_network
from parlata.models.vocabulary import TextPair, Vocabulary
from parlata.models.withheld import withheld_files
from tiny_models import WORDS, Project, computing_in, pairs

SHAPE = {
    "vocabulary": 300,
    "width": 48,
    "feed_forward": 96,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "heads": 2,
}
LANGUAGES = ("pms", "ita")
UNSEEN = pairs(LANGUAGES, 30, seed=9)
NOISY = {"subword_dropout": 0.1, "patchwork": 1, "copy_task": 0.2, "copy_lesson": 0.1, "optimiser": "muon"}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("model"), SHAPE)
    # A model from scratch is shown a full stop for a final exclamation mark, so it must know that one.
    for name, count, seed in (("train.tsv", 300, 0), ("valid.tsv", 30, 1)):
        project.write(name, pairs(LANGUAGES, count, seed, end="."))
    project.train(max_steps=300, learning_rate=0.01, guided_attention=0.5, patchwork=0.5, optimiser="muon")
    return project.finish()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", SHAPE)


def test_it_learns_both_directions(model):
    sides = dict(zip(LANGUAGES, zip(*(pair.texts for pair in UNSEEN), strict=True), strict=True))
    for source, target in (LANGUAGES, LANGUAGES[::-1]):
        outputs = Decoder(model, threads=1).translate(sides[source], (source, target), 2)
        assert CHRF().corpus_score(outputs, [sides[target]]).score > 80


def translate(*arguments, given=b""):
    program = "import sys; from parlata.documents.command import main; main(sys.argv[1:])"
    return subprocess.run([sys.executable, "-c", program, *arguments], input=given, capture_output=True)


def test_one_line_comes_out_for_each_line_in(model, tmp_path):
    sentences = [pair.text.capitalize() for pair in UNSEEN[:3]]
    lines = [" ".join(sentences), "", " ".join(WORDS["pms"] * 60), "Ж\r€\u2028x", *sentences]
    write_lines(tmp_path / "è.txt", lines)
    from_file = translate(model, "pms-ita", tmp_path / "è.txt").stdout
    assert translate(model, "pms-ita", given=(tmp_path / "è.txt").read_bytes()).stdout == from_file
    joined, empty, long, _, *alone = from_file.decode().split("\n")[:-1]
    assert (joined, empty) == (" ".join(alone), "") and long
    assert b"no token 'fra_Latn'" in translate(model, "pms-fra").stderr
    assert b"trained on ita-pms, pms-ita, and not on pms-pms" in translate(model, "pms-pms").stderr
    assert b"is not a finished model" in translate(tmp_path, "pms-ita").stderr


def test_of_its_guesses_it_prefers_words_that_it_has_read(model, tmp_path):
    folder, sources = shutil.copytree(model, tmp_path / "model"), [pair.text for pair in UNSEEN]
    plain = Decoder(folder, threads=1).translate(sources, LANGUAGES, 4)
    record, words = read_json(folder / "training.json"), read_json(model.parent / "vocabulary/words.json")
    assert set(words["ita"]) == set(WORDS["ita"])
    struck = max(words["ita"], key=" ".join(plain).split().count)
    words["ita"].remove(struck)
    record["recipe"]["unseen_word_penalty"] = 100
    write_json(folder / "words.json", words)
    write_json(folder / "training.json", record)
    wary = Decoder(folder, threads=1).translate(sources, LANGUAGES, 4)
    assert " ".join(wary).split().count(struck) < " ".join(plain).split().count(struck)
    assert sum(a == b for a, b in zip(plain, wary, strict=True) if struck not in a) > len(plain) / 3


def test_its_list_of_words_holds_no_names(tmp_path):
    save_words(tmp_path, {"ita": ["Ieri l'ha detto Giuseppina Zappalà, in città."]})
    assert read_json(tmp_path / "words.json") == {"ita": ["città", "detto", "ha", "in", "l"]}


def test_only_a_model_that_needs_the_list_of_words_holds_it(project):
    assert not (project.finish() / "words.json").exists()
    project.recipe["unseen_word_penalty"] = 1
    project.train(max_steps=1)
    assert set(read_json(project.finish() / "words.json")["ita"]) == set(WORDS["ita"])


@pytest.mark.parametrize(("is_open", "withheld"), [(True, []), (False, ["words.json"])])
def test_the_list_of_words_is_shared_only_if_its_text_may_be(project, is_open, withheld):
    permissions = Permissions(sources={"books": Terms(redistributable=is_open)}, test_sets={})
    (project.folder / "mono").touch()
    given = project.vocabulary, permissions, [project.folder / "train.tsv"], project.folder / "mono"
    assert withheld_files(*given) == withheld
    project.write("train.tsv", [Pair("other text", "under its name")])
    assert withheld_files(*given) == ["words.json"]


def test_characters_that_it_cannot_read_are_counted(model):
    assert Vocabulary.of_folder(model).lacking(["ЖЖ vëlp €", "Ж ß"], "pms") == {"Ж": 3, "ß": 1}


def test_a_model_of_format_1_still_translates():
    decoder = Decoder(ROOT / "tests/stored/model-format-1", threads=1)
    assert decoder.translate(["Ribi lamura narole."], ("uno", "duo"), 2) == ["Zukizo vugozovu tifako."]


def interrupt(monkeypatch, at, how):
    rate = trainer.learning_rate
    monkeypatch.setattr(trainer, "learning_rate", lambda *given: (given[1] == at and how()) or rate(*given))


def kill():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("how", "damaged", "resumed_after"),
    [
        (kill, None, 8),
        (kill, lambda saved: saved[:5000], 4),
        (lambda: os.kill(os.getpid(), signal.SIGTERM), None, 10),
    ],
)
def test_a_stopped_run_resumes_to_the_same_weights(project, monkeypatch, caplog, how, damaged, resumed_after):
    settings = NOISY | {"max_steps": 14, "validate_every": 4, "average": 2}
    whole = Project(project.folder / "whole", SHAPE).train(**settings)
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, ParlataError)):
        interrupt(patch, 10, how)
        project.train(**settings)
    if damaged:
        newest = max((project.folder / "saves0").iterdir())
        newest.write_bytes(damaged(newest.read_bytes()))
    with caplog.at_level(logging.INFO):
        resumed = project.train(**settings)
    assert f"Resuming after update {resumed_after}" in caplog.text and ("damaged" in caplog.text) == bool(
        damaged
    )
    assert (resumed / "weights.safetensors").read_bytes() == (whole / "weights.safetensors").read_bytes()


@pytest.mark.parametrize("changed", ["nothing", "data", "settings"])
def test_only_the_same_data_and_settings_resume(project, caplog, changed):
    shutil.rmtree(project.train())
    project.stages.clear()
    if changed == "data":
        project.write("train.tsv", pairs(LANGUAGES, 399, 2))
    with caplog.at_level(logging.INFO):
        project.train(warmup=0.2 if changed == "settings" else 0.1)
    assert ("Resuming" in caplog.text) == (changed == "nothing")


def validate_as(monkeypatch, losses):
    """Returns the weights that each validation saw."""
    seen, remaining = [], iter(losses)
    monkeypatch.setattr(
        trainer.Trainer, "validate", lambda self, _: seen.append(self._network.snapshot()) or next(remaining)
    )
    return seen


@pytest.mark.parametrize(("averaged_loss", "expected"), [(3, [2]), (1, [2, 4])])
def test_it_stops_by_itself_with_the_best_weights_or_their_mean(
    project, monkeypatch, averaged_loss, expected
):
    seen = validate_as(monkeypatch, [9, 5, 2, 4, 3, averaged_loss])
    folder = project.train(max_steps=50, validate_every=1, patience=2, average=2)
    assert read_json(folder / "stage.json")["curve"][-1]["step"] == 4
    for name, weight in load_file(folder / "weights.safetensors").items():
        assert torch.allclose(weight, sum(seen[index][name] for index in expected) / len(expected))


def test_a_non_finite_loss_fails_and_saves_nothing(project, monkeypatch):
    validate_as(monkeypatch, [1, float("nan")])
    with pytest.raises(ParlataError, match="validation loss became nan"):
        project.train()
    assert not list(project.folder.glob("saves0/*"))


def test_long_pairs_are_counted_not_cut_and_sources_are_weighed(project):
    rare = [Pair(*pair.texts, extra={"source": "rare"}) for pair in pairs(LANGUAGES, 10, 5)]
    project.write("train.tsv", [*pairs(LANGUAGES, 50), *rare, Pair("a " * 300, "b")])
    data = [{"type": "parallel", "weights": {"rare": 3, "books": 0.4}}]
    record = read_json(project.train(data=data, epochs=1, max_steps=None, batch_pairs=10) / "stage.json")
    assert (record["pairs"], record["too_long"], record["curve"][-1]["step"]) == (120, 2, 10)
    assert "| parallel | pms-ita | books | 0.4 | 50 | 1 | 0 |" in (project.finish() / "README.md").read_text()


def test_pairs_over_the_limit_are_counted(project):
    project.write("train.tsv", pairs(LANGUAGES, 50))
    record = read_json(project.train(data=[{"type": "parallel", "limit": 20}], max_steps=1) / "stage.json")
    assert (record["pairs"], record["over_limit"]) == (2 * 20, 2 * 30)


def test_running_out_of_memory_halves_the_micro_batch_and_not_the_update(project, monkeypatch):
    batch = Vocabulary.of_folder(project.vocabulary).encode(
        [TextPair(*pair.texts, LANGUAGES) for pair in UNSEEN]
    )
    loss, gradients = Network.loss, []
    for room in (1000, 4):

        def limited(network, part, *rest, room=room):
            if len(part) > room:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return loss(network.eval(), part, *rest)

        monkeypatch.setattr(Network, "loss", limited)
        network = open_network(project.vocabulary, None, [], 0, Stage())
        with computing_in(torch.float32):
            trainer.Trainer(network, Device(network), Stage(), pretrained=False).update(batch, 0)
        gradients.append(torch.cat([weight.grad.flatten() for weight in network.parameters()]))
    assert torch.allclose(*gradients, atol=1e-5)


def test_lemma_factors_reach_training_and_decoding_alike(tmp_path):
    (tmp_path / "lemmas.json").write_text(json.dumps({"velp": "a", "focu": "a", "casa": "b", "unseen": "c"}))
    project = Project(tmp_path, SHAPE | {"vocabulary": 120}, lemmas=tmp_path / "lemmas.json")
    project.train(learning_rate=0.01)
    decoder = Decoder(project.finish(), 1)
    (example,) = decoder.network.vocabulary.encode([TextPair("vëlp alba casa!", "volpe", LANGUAGES)])
    pieces = dict.fromkeys((0, 1, 2), "")
    for token, lemma in zip(decoder.network.vocabulary.tokens(example.source), example.lemmas, strict=True):
        pieces[lemma] += token
    assert pieces == {0: "pms_Latn▁alba!</s>", 1: "▁vëlp", 2: "▁casa"}
    network = open_network(project.vocabulary, None, project.stages, 0, None).eval()
    with_them, without = (
        network.loss([one]).item() / network.predicted([one])
        for one in (example, example._replace(lemmas=[0] * len(example.source)))
    )
    (converted,) = decoder.score(["vëlp alba casa!"], ["volpe"], LANGUAGES)
    assert converted == pytest.approx(with_them, abs=1e-4) and converted != pytest.approx(without, abs=1e-4)


def test_the_word_list_shapes_the_pieces_and_is_never_trained_on(tmp_path):
    write_lines(tmp_path / "words.txt", [f"{stem}ÀSSIMU" for stem in ("cant", "parr", "manci", "jucc")])
    plain = Project(tmp_path / "plain", SHAPE, spelling="tokenized")
    biased = Project(tmp_path / "biased", SHAPE, spelling="tokenized", words=tmp_path / "words.txt")
    pieces = [read_json(one.vocabulary / "tokenizer.json")["model"]["vocab"] for one in (plain, biased)]
    assert [any(piece.endswith("ssimu") for piece in known) for known in pieces] == [False, True]
    assert read_json(biased.train(max_steps=1) / "stage.json")["pairs"] == 800
