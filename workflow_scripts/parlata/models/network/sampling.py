"""A sampled softmax, for training against a large output layer that is frozen.

One language pair makes few of a multilingual vocabulary's rows likely, but which they are changes with the
sentence and as the model learns. So no row is ever shut out. A first pass over all rows, in int8 where that
is fast, only chooses among them. The loss and its gradient are then computed in the usual precision, from
the likely rows and a weighted sample of the others. `./run bench rows` measures the error.
"""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from parlata.models.int8.kernels import quantise
from parlata.models.int8.layers import Linear, has_fast_int8

TOKENS_A_SAMPLE, SAMPLED_ROWS = 640, 12288  # Their logits fit in the memory that glibc keeps; see Device.
_ROWS_AT_ONCE = {"cpu": 1 << 11, "cuda": 1 << 16}  # On a CPU, their logits stay in the cache.
_FLOOR = 10  # Times the uniform probability. Label smoothing needs rows that no token makes likely.


def is_worth_sampling(rows: int, trained_rows: int) -> bool:
    return rows > 3 * SAMPLED_ROWS and trained_rows + TOKENS_A_SAMPLE < SAMPLED_ROWS / 2


def even_part(tokens: int) -> int:
    """How many of these tokens share a sample."""
    return math.ceil(tokens / math.ceil(tokens / TOKENS_A_SAMPLE))


class RowSampler:
    def __init__(self, weight: Tensor, trained: slice) -> None:
        """weight: [vocabulary, width]. Only its rows `trained` may change; they are in every sample."""
        self._size, self._device = len(weight), weight.device
        ids = torch.arange(len(weight), device=weight.device)
        self.trained, self._frozen = ids[trained], torch.cat([ids[: trained.start], ids[trained.stop :]])
        frozen, size = (weight[: trained.start], weight[trained.stop :]), _ROWS_AT_ONCE[weight.device.type]
        self._blocks = [rows for part in frozen if len(part) for rows in part.split(size)]
        in_int8 = weight.device.type == "cpu" and has_fast_int8()
        self._packed = [Linear(rows.float()) for rows in self._blocks] if in_int8 else []

    def __call__(self, hidden: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """The sample's ids, in order, and for how many rows each stands. hidden: [tokens, width].

        This is Duffield, Lund and Thorup's priority sampling, under which a weighted sum is unbiased.
        """
        importance = torch.full((self._size,), math.inf, device=self._device)
        importance[self._frozen] = self._peaks(hidden) + _FLOOR / self._size
        importance[labels] = math.inf
        priorities, ids = (importance / (1 - torch.rand_like(importance))).topk(SAMPLED_ROWS + 1)
        ids = ids[:-1].sort().values
        return ids, (priorities[-1] / importance[ids]).clamp_(min=1)

    def _peaks(self, hidden: Tensor) -> Tensor:
        """Each frozen row's highest probability for any token. It is among the rows so far, so never low."""
        normalisers, peaks = torch.full((len(hidden), 1), -math.inf, device=self._device), []
        for logits in self._logits(hidden):
            # Unlike logsumexp, log_softmax is one kernel.
            normalisers = normalisers.logaddexp(logits[:, :1] - logits.log_softmax(-1)[:, :1])
            peaks.append(logits.sub_(normalisers).amax(0))
        return torch.cat(peaks).exp_().nan_to_num_(posinf=0)  # A model that diverged must get to say so.

    def _logits(self, hidden: Tensor) -> Iterator[Tensor]:
        """[tokens, rows] for each block."""
        if not self._packed:
            return ((hidden @ rows.T).float() for rows in self._blocks)
        quantised, scales = map(torch.from_numpy, quantise(hidden.detach().float().numpy()))
        return (block.product(quantised).mul_(scales) for block in self._packed)
