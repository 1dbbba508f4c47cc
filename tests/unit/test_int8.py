"""The int8 layers and their loops, against torch in float32. Whole models are in test_pretrained.py."""

import numpy as np
import pytest
import torch

from parlata.models.int8 import output
from parlata.models.int8.kernels import attend
from parlata.models.int8.layers import Embedding, Linear, has_fast_int8
from parlata.models.int8.output import Output

needs_vnni = pytest.mark.skipif(not has_fast_int8(), reason="this CPU lacks VNNI")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@needs_vnni
def test_each_token_and_each_row_has_its_own_scale():
    sizes = torch.tensor([0, 1e-4, 1, 1e4])[:, None]
    inputs, weight, bias = torch.randn(4, 70) * sizes, torch.randn(4, 70) * sizes, torch.randn(4)
    error = Linear(weight, bias)(inputs) - (inputs @ weight.T + bias)
    assert (error.abs() <= 0.3 * sizes * sizes.T + 1e-6).all()
    assert ((Embedding(weight, 2)(np.arange(4)) - 2 * weight).abs() <= 0.04 * sizes).all()


@needs_vnni
@pytest.mark.parametrize("spread", [0.01, 1, 100])
def test_the_likeliest_tokens_are_those_of_the_whole_softmax(monkeypatch, spread):
    monkeypatch.setattr(output, "_ROWS_AT_ONCE", 1100)
    weight, hidden = torch.randn(3000, 16) * spread, torch.randn(9, 16)
    logits = Linear(weight)(hidden)
    banned = [0, 1100, int(logits[0].argmax())]
    expected = logits.index_fill(1, torch.tensor(banned), -torch.inf).log_softmax(-1).topk(6)
    layer = Output(weight, ["▁lupu", "▁волк", "λύκος"] * 1000)
    log_ps, ids = layer.likeliest(hidden, 6, banned, layer.scripts_of([[1, 2]] * 9), whole=False)
    assert ids.tolist() == expected.indices.tolist()
    assert log_ps == pytest.approx(expected.values.numpy(), abs=1e-3)


@needs_vnni
def test_a_script_is_scored_where_the_source_has_it_or_the_model_turns_to_it():
    pieces = ["lupu", "δa", "▁δ", "▁в", "ⴰⵎⴰ", *["вода", "νερό"] * 500, "волк"]
    layer = Output(torch.eye(len(pieces)), pieces)

    def written(source, whole=False, **logits):
        hidden, scripts = torch.full((2, len(pieces)), -20.0), layer.scripts_of([source, [0]])
        hidden[:, 0] = 0
        for piece, logit in logits.items():
            hidden[0, [one.lstrip("▁") for one in pieces].index(piece)] = logit
        best = layer.likeliest(hidden, 1, [], scripts, whole)[1][0, 0]
        assert not scripts[1, 1:].any()  # Its neighbour in the batch is left alone.
        return pieces[best]

    assert written([0], волк=9) == written([6], волк=9, δ=-5) == "lupu"
    assert written([0, 5], волк=9) == written([0], волк=9, whole=True) == "волк"
    assert written([0], волк=9, в=-5) == written([0], волк=9, вода=-5) == "волк"
    for always in ("δa", "δ", "ⴰⵎⴰ"):  # Partly Latin, a single letter, and a script with few pieces.
        assert written([0], **{always: 9}).lstrip("▁") == always


def test_attention_reads_its_own_slots_with_the_bias_of_their_distance():
    queries, memory, bias = torch.randn(3, 2, 8) * 5, torch.randn(20, 2, 2, 8), torch.randn(5, 2)
    slots, lengths, positions = np.array([torch.randperm(20)[:9] for _ in range(3)]), [9, 1, 6], [4, 0, 5]
    read = attend(
        queries.numpy(), memory.numpy(), slots, np.array(lengths), np.array(positions), bias.numpy()
    )
    for query, own, length, position, found in zip(queries, slots, lengths, positions, read, strict=True):
        keys, values = memory[own[:length]].unbind(1)
        scores = (keys * query).sum(-1) + bias[(torch.arange(length) - position).clamp(-2, 2) + 2]
        assert found == pytest.approx((scores.softmax(0)[..., None] * values).sum(0).numpy(), abs=1e-4)
