"""The output layer and cross-entropy in one, a few tokens at a time.

A token's logits over NLLB's vocabulary take a megabyte, so none is kept for the backward pass.
"""

import torch
from torch import Tensor
from torch.autograd.function import FunctionCtx

from parlata.models.network.sampling import RowSampler, even_part

_LOGITS_AT_ONCE = 1 << 26


class ChunkedCrossEntropy(torch.autograd.Function):
    """The summed loss. `trained` stands for the rows `span` of `weight`, and only it gets a gradient."""

    @staticmethod
    def forward(
        context: FunctionCtx,
        hidden: Tensor,
        weight: Tensor,
        trained: Tensor,
        span: slice,
        labels: Tensor,
        label_smoothing: float,
        sampler: RowSampler | None,
    ) -> Tensor:
        """hidden: [tokens, width]; weight: [vocabulary, width]; trained: [rows, width]; labels: [tokens].

        With a `sampler`, each sampled row counts in the softmax and the smoothing for all that it stands for.
        """
        loss = hidden.new_zeros((), dtype=torch.float32)
        learning = any(context.needs_input_grad)
        hidden_gradient, trained_gradient = torch.empty_like(hidden), torch.zeros_like(trained)
        step = even_part(len(hidden)) if sampler else max(1, _LOGITS_AT_ONCE // len(weight))
        for start in range(0, len(hidden), step):
            states, right = hidden[start : start + step], labels[start : start + step, None]
            if sampler:
                ids, counts = sampler(states, right[:, 0])
                rows, shares = weight.index_select(0, ids), counts / counts.sum()
                right, own = torch.searchsorted(ids, right), torch.searchsorted(ids, sampler.trained)
                logits = (states @ rows.T).float().add_(counts.log())
            else:
                rows, own, logits = weight, span, (states @ weight.T).float()
            log_ps = torch.log_softmax(logits, -1, out=logits)
            loss -= (1 - label_smoothing) * log_ps.gather(1, right).sum()
            if label_smoothing and sampler:
                loss -= label_smoothing * ((log_ps.sum(0) - len(states) * counts.log()) * shares).sum()
            elif label_smoothing:
                loss -= label_smoothing * log_ps.sum() / len(weight)
            if learning:
                # Far smaller probabilities are denormal numbers, on which a CPU is very slow.
                errors = log_ps.clamp_(min=-40).exp_()
                if label_smoothing:
                    errors -= label_smoothing * shares if sampler else label_smoothing / len(weight)
                errors.scatter_(1, right, errors.gather(1, right) - (1 - label_smoothing))
                errors = errors.to(weight.dtype)
                hidden_gradient[start : start + step] = errors @ rows
                trained_gradient += errors[:, own].T @ states
        context.save_for_backward(hidden_gradient, trained_gradient)
        return loss

    @staticmethod
    def backward(context: FunctionCtx, scale: Tensor) -> tuple[Tensor | None, ...]:
        hidden_gradient, trained_gradient = context.saved_tensors
        return hidden_gradient * scale, None, trained_gradient * scale, None, None, None, None
