"""The precision and the size of micro-batch that suit this machine."""

import ctypes
import platform

import torch
from transformers import PreTrainedConfig

from parlata.models.network.network import Network

_CPU_ACTIVATION_BYTES = 3 << 30
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Device:
    def __init__(self, network: Network) -> None:
        """Move the network here. Its frozen weights take the lower precision; trained ones stay float32."""
        self.name = "cuda" if torch.cuda.is_available() else "cpu"
        _keep_freed_memory()
        config = network.model.config
        self.precision = _precision(self.name, config.model_type)
        for weight in network.parameters():
            if not weight.requires_grad and weight.ndim == 2:
                weight.data = weight.data.to(self.precision)
        network.to(self.name)
        self.scaler = torch.amp.GradScaler(self.name, enabled=self.precision == torch.float16)

        # Each trained weight is yet to get a gradient and two moments.
        reserved = 12 * sum(weight.numel() for weight in network.trained().values())
        free = (torch.cuda.mem_get_info()[0] - reserved) / 2 if self.name == "cuda" else _CPU_ACTIVATION_BYTES
        self.micro_batch_tokens = max(64, int(free / _bytes_per_token(config)))

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.name, self.precision, enabled=self.precision != torch.float32)

    def __str__(self) -> str:
        precision = str(self.precision).removeprefix("torch.")
        return f"{self.name} in {precision}, with micro-batches of up to {self.micro_batch_tokens} tokens"


def _keep_freed_memory() -> None:
    """glibc would hand each update's tensors back to the system, and fault their pages in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def _precision(device: str, architecture: str) -> torch.dtype:
    """bfloat16 only in hardware: emulated, it is slower than float32. T5 overflows float16."""
    if device == "cpu":
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32 if architecture == "t5" else torch.float16


def _bytes_per_token(config: PreTrainedConfig) -> int:
    """What the backward pass keeps, generously. A token goes through the encoder or the decoder."""
    feed_forward = getattr(config, "encoder_ffn_dim", None) or config.d_ff
    return 4 * config.num_hidden_layers * (24 * config.d_model + 3 * feed_forward)
