"""Training from scratch against Sockeye 3.1.34, with the Sicilian paper's shape, dropout and batch size.

Both read the same pieces of the same pairs. Speed is counted in real tokens of both sides, with no padding
or start-up: each trains for two epochs, and the second is timed. Sockeye is installed for the run alone,
and trains in its default, float32.
"""

import os
import random
import subprocess
import sys
import time

import torch

from benchmarks._nllb import DEVICE, real_examples, wait
from parlata import ROOT
from parlata.config.reading import read_yaml
from parlata.config.recipes import Recipe
from parlata.io.files import write_json, write_lines
from parlata.models.data.schedule import bucketed
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.scratch import new_model
from parlata.models.trainer import Trainer
from tiny_models import computing_in

RECIPE = Recipe.model_validate(read_yaml(ROOT / "config/recipes.yaml")["transformer"])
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


def ours(examples, size):
    network = Network(new_model(RECIPE.base, size))
    device, (stage,) = Device(network), RECIPE.stages
    trainer = Trainer(network, device, stage, pretrained=False)
    for _ in range(2):
        start = time.perf_counter()
        for batch in bucketed(examples, stage.batch_tokens, random.Random(0)):
            trainer.update(batch, stage.learning_rate)
        wait()
    # Sockeye has no language tokens, so ours are not counted.
    return sum(example.size - 2 for example in examples) / (time.perf_counter() - start), device.precision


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
    speed, precision = ours(examples, len(tokenizer))
    with computing_in(torch.float32):
        in_float32 = speed if precision == torch.float32 else ours(examples, len(tokenizer))[0]
    theirs = sockeye(examples, len(tokenizer), scratch)
    return {
        "device": DEVICE,
        "precision": str(precision),
        "tokens_per_second": round(speed),
        "sockeye_tokens_per_second": round(theirs),
        "ratio_at_equal_precision": round(in_float32 / theirs, 2),
        "ratio": round(speed / theirs, 2),
    }
