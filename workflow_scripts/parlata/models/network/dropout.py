"""Dropout that is cheap on a CPU, where drawing torch's masks costs as much as a small model's layers."""

import numpy as np
import torch
from torch import Tensor

_OFFSETS = 1 << 20
_masks: dict[tuple[float, torch.dtype], Tensor] = {}


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """On a CPU, the mask is a window at a random offset into one long mask."""
    if not (training and rate) or values.is_cuda:
        return torch.nn.functional.dropout(values, rate, training)
    key, size = (rate, values.dtype), values.numel()
    if len(_masks.get(key, ())) < size + _OFFSETS:
        # A longer mask begins as a shorter one does, so a resumed run sees the same windows.
        kept = np.random.default_rng(0).random(2 * size + _OFFSETS, np.float32) >= rate
        _masks[key] = torch.from_numpy(kept).to(values.dtype) / (1 - rate)
    start = int(torch.randint(_OFFSETS, ()))
    return values * _masks[key][start : start + size].view(values.shape)


class Dropout(torch.nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        return dropout(values, self.rate, self.training)
