"""Peak memory of LoRA at NLLB-1.3B's shape, on pairs of 256 tokens a side; `ratio` is 16 GB over it.

With no GPU, this is the whole process's peak, which in float32 is more than a GPU would need.
"""

import random
import resource
import sys

import torch

from benchmarks._nllb import DEVICE, random_nllb
from parlata.config.recipes import Lora, Stage
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.trainer import Trainer
from parlata.models.vocabulary import Example

CARD = 16e9


def run(scratch, arguments):
    lora = Lora(rank=64, alpha=128, feed_forward=True)
    network = Network(random_nllb("1.3B"), added=slice(256204, 256206))
    network.adapt(lora)
    if DEVICE == "cuda":
        torch.cuda.set_per_process_memory_fraction(min(1.0, CARD / torch.cuda.mem_get_info()[1]))
    device = Device(network)
    trainer = Trainer(network, device, Stage(lora=lora), pretrained=True)
    rng = random.Random(0)
    # The parts of a batch go one after another, so two of them show a CPU's peak.
    pairs = 16 if DEVICE == "cuda" else 2 * max(1, device.micro_batch_tokens // 512)
    batch = [Example(*(rng.choices(range(4, 256206), k=256) for _ in range(2))) for _ in range(pairs)]
    for _ in range(2):  # The optimiser's state appears after the first.
        trainer.update(batch, 2e-4)
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    peak = torch.cuda.max_memory_reserved() if DEVICE == "cuda" else resident
    return {"device": str(device), "peak_gb": round(peak / 1e9, 1), "ratio": round(CARD / peak, 2)}
