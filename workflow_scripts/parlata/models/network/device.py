"""The precision and the size of micro-batch that suit this machine, if the model fits it at all."""

import ctypes
import platform

import psutil
import torch
from transformers import PreTrainedConfig

from parlata.errors import ParlataError
from parlata.models.network.network import Network
from parlata.runtime.devices import DeviceName, torch_device
from parlata.runtime.driver import driver

_CPU_ACTIVATION_BYTES = 3 << 30
_FEWEST_TOKENS = 64
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Device:
    def __init__(self, network: Network, longest_pair: int = _FEWEST_TOKENS) -> None:
        """Move the network here. Its frozen weights take the lower precision; trained ones stay float32.

        `longest_pair` counts the tokens of both sides: no micro-batch can be made smaller than that pair.
        """
        self.name = torch_device("Training", sum(weight.numel() for weight in network.parameters()))
        _keep_freed_memory()
        config = network.model.config
        self.precision = _precision(self.name, config.model_type)
        for weight in network.parameters():
            if not weight.requires_grad and weight.ndim == 2:
                weight.data = weight.data.to(self.precision)
        spare = _spare_memory(network, self.name, longest_pair * _bytes_per_token(config))
        network.to(self.name)
        self.scaler = torch.amp.GradScaler(self.name, enabled=self.precision == torch.float16)
        for_activations = spare / 2 if self.name == "cuda" else min(spare / 2, _CPU_ACTIVATION_BYTES)
        self.micro_batch_tokens = max(_FEWEST_TOKENS, int(for_activations / _bytes_per_token(config)))

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.name, self.precision, enabled=self.precision != torch.float32)

    def __str__(self) -> str:
        precision = str(self.precision).removeprefix("torch.")
        return f"{self.name} in {precision}, with micro-batches of up to {self.micro_batch_tokens} tokens"


def _spare_memory(network: Network, device: DeviceName, one_pair: int) -> int:
    """The bytes that are left for activations. It is an error if those of `one_pair` would not fit."""
    trained = sum(weight.nbytes for weight in network.trained().values())
    weights = sum(weight.nbytes for weight in network.parameters())
    needs = {"weights": weights, "gradients": trained, "optimiser state": 2 * trained, "one pair": one_pair}
    needed, (free, total) = sum(needs.values()), _memory(device)
    if needed <= free:
        return free - needed + one_pair

    cures = []
    if needed <= total:
        cures.append("stop other programs on the card (nvidia-smi lists them)")
    if needed - one_pair < free:
        cures.append("lower the stage's max_tokens")
    if trained == weights:
        cures.append("train an adapter, with `lora: {}` in the stage")
    cures += ["use a smaller base", f"use a larger {'card' if device == 'cuda' else 'machine'}"]
    parts = ", ".join(f"{name} {size / 1e9:.1f}" for name, size in needs.items())
    has = f"{driver().card} has {free / 1e9:.1f} GB free of" if device == "cuda" else "this machine has"
    raise ParlataError(
        f"This stage needs {needed / 1e9:.1f} GB of memory ({parts}), and {has} {total / 1e9:.1f} GB. "
        f"You can {', '.join(cures[:-1])}, or {cures[-1]}."
    )


def _memory(device: DeviceName) -> tuple[int, int]:
    """The bytes that the network can have, and those that there are. A system can swap others out."""
    if device == "cuda":
        return torch.cuda.mem_get_info()
    return (total := psutil.virtual_memory().total), total


def _keep_freed_memory() -> None:
    """glibc would hand each update's tensors back to the system, and fault their pages in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def _precision(device: DeviceName, architecture: str) -> torch.dtype:
    """bfloat16 only in hardware: emulated, it is slower than float32. T5 overflows float16."""
    if device == "cpu":
        # The torch for CUDA 12 has no public way to ask.
        return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32 if architecture == "t5" else torch.float16


def _bytes_per_token(config: PreTrainedConfig) -> int:
    """What the backward pass keeps, generously. A token goes through the encoder or the decoder."""
    feed_forward = getattr(config, "encoder_ffn_dim", None) or config.d_ff
    return 4 * config.num_hidden_layers * (24 * config.d_model + 3 * feed_forward)
