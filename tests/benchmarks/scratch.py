"""Training from scratch, with the Sicilian paper's shape, dropout and batch size.

The peers are a plain transformers loop with sorted batches, and Sockeye 3.1.34, the paper's toolkit, which
has only float32 on a CPU. `ratio` is against the stronger of those that have Parlata's precision here,
and `float32_ratio` is with all in float32. `paper_ratio` is against Sockeye, with each as it comes.

All read the same pieces of the same pairs. Speed is counted in real tokens of both sides, with no padding
or start-up: each trains for two epochs, and the second is timed. Sockeye is installed for the run alone.
"""

import os
import random
import subprocess
import sys

import torch

from benchmarks._nllb import DEVICE, PlainLoop, real_examples, timed
from parlata import ROOT
from parlata.config.reading import read_yaml
from parlata.config.recipes import Recipe
from parlata.io.files import write_json, write_lines
from parlata.models.data.schedule import batched, bucketed
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.scratch import new_model
from parlata.models.trainer import Trainer
from tiny_models import computing_in

RECIPE = Recipe.model_validate(read_yaml(ROOT / "config/recipes.yaml")["transformer"])
(STAGE,) = RECIPE.stages
LOOP = "transformers, sorted batches"
SOCKEYE = """--num-layers 3 --transformer-model-size 256 --num-embed 256 --transformer-attention-heads 4
--transformer-feed-forward-num-hidden 1024 --embed-dropout 0.4 --transformer-dropout-attention 0.2
--transformer-dropout-act 0.2 --transformer-dropout-prepost 0.2 --label-smoothing 0.1 --shared-vocab
--weight-tying-type src_trg_softmax --initial-learning-rate 0.0002 --batch-type word --batch-size 1024
--max-seq-len 100 --checkpoint-interval 100000 --decode-and-evaluate 0 --max-num-epochs 2 --quiet"""
# Sockeye's own training, with a clock read and the real tokens counted at each update.
CLOCKED = """
import sys, time
import sockeye.train, sockeye.training
Trainer = sockeye.training.EarlyStoppingTrainer
step, marks = Trainer._step, []
def clocked(self, batch):
    result = step(self, batch)
    tokens = int((batch.source != 0).sum() + (batch.target != 0).sum())
    marks.append((self.state.epoch, tokens, time.perf_counter()))
    return result
Trainer._step = clocked
sockeye.train.main()
first = sum(epoch == 0 for epoch, _, _ in marks)
print(sum(tokens for _, tokens, _ in marks[first:]) / (marks[-1][2] - marks[first - 1][2]))
"""


def speed(update, batches):
    for _ in range(2):
        _, seconds = timed(lambda: list(map(update, batches)))
    # Sockeye has no language tokens, so they are not counted.
    return sum(example.size - 2 for batch in batches for example in batch) / seconds


def ours(examples, size):
    network = Network(new_model(RECIPE.base, size))
    device = Device(network)
    trainer = Trainer(network, device, STAGE, pretrained=False)
    batches = list(bucketed(examples, STAGE.batch_tokens, random.Random(0)))
    return speed(lambda batch: trainer.update(batch, STAGE.learning_rate), batches), device.precision


def stock(examples, size, precision):
    """It has no label smoothing, which spares it some work."""
    model = new_model(RECIPE.base, size).to(DEVICE).train()
    in_order = sorted(examples, key=lambda one: (len(one.target), len(one.source)))
    return speed(PlainLoop(model, precision).update, list(batched(in_order, STAGE.batch_tokens)))


def sockeye(examples, size, scratch):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        scratch / "library",
    ]
    subprocess.run([*install, "sockeye==3.1.34"], check=True)
    files = []
    for side, name in enumerate(("source", "target")):
        lines = [" ".join(map(str, example[side][1:-1])) for example in examples]
        write_lines(scratch / name, lines)
        write_lines(scratch / f"valid.{name}", lines[:10])
        files += [f"--{name}={scratch / name}", f"--validation-{name}={scratch / f'valid.{name}'}"]
    pieces = ["<pad>", "<unk>", "<s>", "</s>", *map(str, range(4, size))]
    write_json(scratch / "vocabulary", {piece: number for number, piece in enumerate(pieces)})
    files += [f"--{name}-vocab={scratch / 'vocabulary'}" for name in ("source", "target")]
    command = [sys.executable, "-c", CLOCKED, *SOCKEYE.split(), *files, f"--output={scratch / 'model'}"]
    environment = os.environ | {"PYTHONPATH": str(scratch / "library")}
    printed = subprocess.check_output(command + ["--use-cpu"] * (DEVICE == "cpu"), env=environment, text=True)
    return float(printed.split()[-1])


def run(scratch, arguments):
    tokenizer, examples = real_examples(int(arguments[0]) if arguments else 1000, RECIPE.base.vocabulary)
    examples = [example for example in examples if example.longest <= 100]
    size = len(tokenizer)
    own, precision = ours(examples, size)
    peers = {LOOP: stock(examples, size, torch.float32), "Sockeye": sockeye(examples, size, scratch)}
    in_float32, equals = own, peers
    if precision != torch.float32:
        equals = {LOOP: stock(examples, size, precision)}
        with computing_in(torch.float32):
            in_float32, _ = ours(examples, size)
    best = max(equals, key=equals.get)
    return {
        "device": DEVICE,
        "precision": str(precision),
        "tokens_per_second": round(own),
        "peer": best,
        "peer_tokens_per_second": round(equals[best]),
        "float32_tokens_per_second": {
            name: round(one) for name, one in ({"Parlata": in_float32} | peers).items()
        },
        "float32_ratio": round(in_float32 / max(peers.values()), 2),
        "paper_ratio": round(own / peers["Sockeye"], 2),
        "ratio": round(own / equals[best], 2),
    }
