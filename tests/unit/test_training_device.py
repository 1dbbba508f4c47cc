"""Training on machines of other sizes and kinds, which are pretended."""

from types import SimpleNamespace
from unittest import mock

import pytest
import torch
from transformers import M2M100Config, M2M100ForConditionalGeneration

import cards
from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.io.files import read_json
from parlata.models import trainer
from parlata.models.network import device
from parlata.models.network.network import Network
from tiny_models import Project, computing_in

SHAPE = {
    "vocabulary": 200,
    "width": 16,
    "feed_forward": 16,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "heads": 2,
}


def nllb_600m_on(monkeypatch, free, total, **settings):
    """Its shape, with no memory behind it."""
    with torch.device("meta"):
        network = Network(M2M100ForConditionalGeneration(M2M100Config(vocab_size=256206)))
        network.adapt(Stage(**settings).lora)
    cards.pretend(monkeypatch, cards.V100)
    monkeypatch.setattr(device, "torch_device", lambda *_: "cuda")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (free * 1e9, total * 1e9))
    monkeypatch.setattr(network, "to", lambda _: None)
    with computing_in(torch.bfloat16):
        return device.Device(network, longest_pair=256)


@pytest.mark.parametrize(
    ("free", "total", "first_cure"),
    [
        (7.8, 8, "train an adapter"),
        (4, 16, "stop other programs"),
        (10, 10.1, "lower the stage's"),
    ],
)
def test_a_stage_that_cannot_fit_is_refused_with_its_needs(monkeypatch, free, total, first_cure):
    with pytest.raises(ParlataError) as refusal:
        nllb_600m_on(monkeypatch, free, total)
    needs = "needs 10.3 GB of memory (weights 2.5, gradients 2.5, optimiser state 4.9, one pair 0.5)"
    has = f"V100-SXM2-16GB has {free:.1f} GB free of {total:.1f} GB"
    assert all(part in str(refusal.value) for part in (needs, has, f"You can {first_cure}"))


def test_the_cures_work(monkeypatch):
    assert nllb_600m_on(monkeypatch, 7.8, 8, lora={}).micro_batch_tokens > 1000
    assert nllb_600m_on(monkeypatch, 15.7, 16).micro_batch_tokens > 1000


def test_validation_goes_on_in_smaller_parts(tmp_path, monkeypatch):
    whole = read_json(Project(tmp_path / "whole", SHAPE).train(max_steps=1) / "stage.json")
    loss = Network.loss

    def limited(network, part, *rest):
        if len(part) > 3 and not network.training:
            raise torch.OutOfMemoryError(cards.TORCH_FULL)
        return loss(network, part, *rest)

    monkeypatch.setattr(Network, "loss", limited)
    parted = read_json(Project(tmp_path / "parted", SHAPE).train(max_steps=1) / "stage.json")
    assert parted["valid_loss_before"] == pytest.approx(whole["valid_loss_before"], rel=0.01)
    assert parted["device"] != whole["device"]


@pytest.mark.parametrize("failing", [(torch.optim.AdamW, "step"), (Network, "loss")])
def test_what_smaller_parts_cannot_mend_ends_with_advice(tmp_path, monkeypatch, failing):
    def full(*_):
        raise RuntimeError(cards.CUBLAS_FULL)

    monkeypatch.setattr(*failing, full)
    with pytest.raises(ParlataError, match=r"ran out of memory.*an adapter"):
        Project(tmp_path, SHAPE).train(max_steps=1)


def test_a_machine_that_is_too_small_is_refused_too(tmp_path, monkeypatch):
    monkeypatch.setattr(device, "torch_device", lambda *_: "cpu")
    monkeypatch.setattr(device.psutil, "virtual_memory", lambda: SimpleNamespace(total=1000))
    with pytest.raises(ParlataError, match=r"this machine has 0\.0 GB.*a larger machine"):
        Project(tmp_path, SHAPE).train(max_steps=1)


def test_a_stage_goes_on_from_its_save_on_a_card_of_another_precision(tmp_path, monkeypatch):
    project, settings = Project(tmp_path, SHAPE), {"max_steps": 2, "validate_every": 1}
    with monkeypatch.context() as patch, computing_in(torch.bfloat16), pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "learning_rate", mock.Mock(side_effect=[0.001, KeyboardInterrupt]))
        project.train(**settings)
    with computing_in(torch.float16):
        assert "in float16" in read_json(project.train(**settings) / "stage.json")["device"]
