"""Layers in int8. Each row of weights, and each token's activations, has a scale of its own."""

import numpy as np
import torch
from torch import Tensor

from parlata.models.int8.kernels import ZERO_POINT, Indices, quantise


def has_fast_int8() -> bool:
    """Without VNNI, oneDNN's sums of bytes can overflow. The torch for CUDA 12 has no public way to ask."""
    return torch.cpu._is_vnni_supported()


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        quantised, scales = map(torch.from_numpy, quantise(weight.numpy()))
        self._packed = torch.ops.onednn.qlinear_prepack((quantised - ZERO_POINT).view(torch.int8), None)
        self._scales, self._zero_points = scales[:, 0], torch.zeros(len(weight), dtype=torch.int64)
        self._bias = torch.zeros(len(weight)) if bias is None else bias

    def __call__(self, inputs: Tensor) -> Tensor:
        """[tokens, inputs] to [tokens, outputs]."""
        quantised, scales = map(torch.from_numpy, quantise(inputs.numpy()))
        outputs = self.product(quantised)
        return torch.addcmul(self._bias, outputs, scales, out=outputs)

    def product(self, quantised: Tensor) -> Tensor:
        """Without the bias, or the tokens' scales."""
        weight = self._packed, self._scales, self._zero_points
        return torch.ops.onednn.qlinear_pointwise(
            quantised, 1.0, ZERO_POINT, *weight, None, 1.0, 0, torch.float32, "none", [], ""
        )


class Embedding:
    def __init__(self, weight: Tensor, scale: float) -> None:
        self._quantised, self._scales = quantise(weight.numpy())
        self._scales *= scale

    def __call__(self, ids: Indices) -> Tensor:
        """[tokens] to [tokens, width]."""
        return torch.from_numpy((self._quantised[ids].astype(np.float32) - ZERO_POINT) * self._scales[ids])
