"""LoRA at NLLB-600M's shape, against a well-set loop of transformers and peft in the same precision.

The peer has Parlata's settings for the allocator, no gradient checkpointing, a fused optimiser, the
fastest of three batch sizes, and batches from a corpus that is sorted by length, so that it pads little.
Parlata gets the same pairs, shuffled, 16 to an update. `paper_ratio` is against the Sicilian paper's
settings: 4 x 4 pairs as they come, eager attention and gradient checkpointing, in float32 on a CPU. The
argument is the number of pairs.

The weights are random. That does not flatter Parlata, whose work is the same whatever the logits are.
"""

import copy
import random

import torch
from peft import LoraConfig, get_peft_model

from benchmarks._nllb import DEVICE, PlainLoop, random_nllb, real_examples, timed
from parlata.config.recipes import Lora, Stage
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.trainer import Trainer

UPDATE, RATE = 16, 2e-4
PEER_BATCHES = (16, 32, 64) if DEVICE == "cuda" else (8, 16, 32)


def speed(update, examples, size):
    """Real tokens a second, after an untimed batch."""
    batches = [examples[start : start + size] for start in range(0, len(examples), size)]
    update(batches[-1][:UPDATE])
    _, seconds = timed(lambda: [update(batch) for batch in batches])
    return sum(example.size for example in examples) / seconds


def ours(model, examples, checked):
    network = Network(model, added=slice(256204, 256206))
    network.adapt(Lora())
    device = Device(network)
    trainer = Trainer(network, device, Stage(lora=Lora(), label_smoothing=0), pretrained=True)
    loss = trainer.validate(checked)
    return speed(lambda batch: trainer.update(batch, RATE), examples, UPDATE), device.precision, loss


def stock(model, precision):
    lora, targets = Lora(), ["q_proj", "k_proj", "v_proj", "out_proj"]
    config = LoraConfig(r=lora.rank, lora_alpha=lora.alpha, lora_dropout=lora.dropout, target_modules=targets)
    return PlainLoop(get_peft_model(model.to(DEVICE, precision), config), precision)


def peer(model, examples, precision, checked):
    loop = stock(model, precision)
    loop.model.eval()
    with torch.no_grad():
        loss = loop.loss(checked).item()
    return {size: speed(loop.update, examples, size) for size in PEER_BATCHES}, loss


def paper(model, examples):
    model.set_attn_implementation("eager")
    model.gradient_checkpointing_enable({"use_reentrant": False})
    loop = stock(model, torch.float16 if DEVICE == "cuda" else torch.float32)
    return speed(lambda batch: loop.update(batch, parts=4), examples, UPDATE)


def run(scratch, arguments):
    count, length = int(arguments[0]) if arguments else 1024 if DEVICE == "cuda" else 64, max(PEER_BATCHES)
    corpus = sorted(real_examples()[1], key=lambda one: (len(one.target), len(one.source)))
    starts = [len(corpus) * (2 * run + 1) * length // (2 * count) for run in range(count // length)]
    in_order = [example for start in starts for example in corpus[start : start + length]]
    shuffled = random.Random(0).sample(in_order, len(in_order))

    model = random_nllb("600M").bfloat16()  # To save memory. Each contestant casts its own copy.
    own, precision, loss = ours(copy.deepcopy(model).float(), shuffled, shuffled[:4])
    theirs, their_loss = peer(copy.deepcopy(model), in_order, precision, shuffled[:4])
    assert abs(loss - their_loss) < 0.05, (loss, their_loss)
    papers = paper(model, shuffled if DEVICE == "cuda" else shuffled[:UPDATE])
    best = max(theirs, key=theirs.get)
    return {
        "device": DEVICE,
        "precision": str(precision),
        "tokens_per_pair": round(sum(example.size for example in shuffled) / len(shuffled), 1),
        "tokens_per_second": round(own, 1),
        "loss": round(loss, 4),
        "peer": f"transformers and peft, sorted batches of {best}",
        "peer_tokens_per_second": {size: round(found, 1) for size, found in theirs.items()},
        "peer_loss": round(their_loss, 4),
        "paper_tokens_per_second": round(papers, 1),
        "paper_ratio": round(own / papers, 2),
        "ratio": round(own / theirs[best], 2),
    }
