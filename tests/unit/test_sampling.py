"""The sampled softmax, against the whole one."""

import pytest
import torch
from torch.nn.functional import cross_entropy

from parlata.models.network import sampling
from parlata.models.network.head import ChunkedCrossEntropy
from parlata.models.network.sampling import RowSampler

ADDED = slice(5990, 5994)


@pytest.fixture(params=["as this CPU suits", "without int8"])
def layer(request, monkeypatch):
    """Each token has a few likely rows, anywhere in the table. Most are not its label."""
    monkeypatch.setattr(sampling, "SAMPLED_ROWS", 800)
    monkeypatch.setattr(sampling, "TOKENS_A_SAMPLE", 16)
    if request.param == "without int8":
        monkeypatch.setattr(sampling, "has_fast_int8", lambda: False)
    torch.manual_seed(0)
    weight, labels = torch.randn(6000, 64), torch.randint(6000, (40,))
    labels[0] = ADDED.start
    return (weight[torch.randint(6000, (40,))] + weight[labels]) / 7, weight, labels


def sampled(sampler, hidden, weight, labels, smoothing=0.1):
    hidden, trained = hidden.clone().requires_grad_(), weight[ADDED].clone().requires_grad_()
    loss = ChunkedCrossEntropy.apply(hidden, weight, trained, ADDED, labels, smoothing, sampler)
    return loss.detach(), *torch.autograd.grad(loss, [hidden, trained])


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_loss_and_gradients_are_near_and_their_errors_average_out(layer, smoothing):
    hidden, weight, labels = layer
    inputs = hidden.clone().requires_grad_(), weight.clone().requires_grad_()
    loss = cross_entropy(inputs[0] @ inputs[1].T, labels, label_smoothing=smoothing, reduction="sum")
    of_hidden, of_weight = torch.autograd.grad(loss, inputs)
    sampler = RowSampler(weight, ADDED)
    draws = zip(*(sampled(sampler, *layer, smoothing) for _ in range(40)), strict=True)
    for exact, found in zip((loss, of_hidden, of_weight[ADDED]), map(torch.stack, draws), strict=True):
        assert 0 < (found[0] - exact).norm() < 0.08 * exact.norm()
        assert (found.mean(0) - exact).norm() < 0.015 * exact.norm()


def test_a_sampler_made_after_the_rows_have_learned_draws_the_same(layer):
    """As it is when a run resumes."""
    hidden, weight, labels = layer
    samplers = [RowSampler(weight, ADDED)]
    weight[ADDED] *= 3
    samplers.append(RowSampler(weight, ADDED))
    early, late = ((torch.manual_seed(1), sampler(hidden, labels))[1] for sampler in samplers)
    assert all(map(torch.equal, early, late))


def test_a_model_that_diverged_has_a_loss_that_says_so(layer):
    hidden, weight, _ = layer
    hidden[3] = torch.nan
    assert sampled(RowSampler(weight, ADDED), *layer)[0].isnan()
