"""Random weights in NLLB's shapes, real sentences, and a peer's training loop."""

import random
import time

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import M2M100Config, M2M100ForConditionalGeneration

from parlata.io.files import read_lines
from parlata.models.subwords import learn_tokenizer
from parlata.models.vocabulary import Conventions, TextPair, Vocabulary
from support import SHARED

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DIRECTION = ("scn", "eng")
MULTILINGUAL = "FacebookAI/xlm-roberta-base"  # Its vocabulary is of the size and kind of NLLB's.
PAD, START = 1, 2
_SHAPES = {"600M": (12, 4096), "1.3B": (24, 8192)}


def random_nllb(size):
    layers, feed_forward = _SHAPES[size]
    each = {"layers": layers, "attention_heads": 16, "ffn_dim": feed_forward, "layerdrop": 0.0}
    shape = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in each.items()}
    torch.manual_seed(0)
    return M2M100ForConditionalGeneration(M2M100Config(vocab_size=256206, d_model=1024, **shape))


def seed_pairs(direction=DIRECTION):
    """OLDI Seed, shuffled."""
    sides = (read_lines(SHARED / f"data/seed/{code}_Latn.txt") for code in direction)
    pairs = list(zip(*sides, strict=True))
    random.Random(0).shuffle(pairs)
    return pairs


def flores(direction):
    sides = (read_lines(SHARED / f"data/flores200/{code}_Latn.dev") for code in direction)
    return list(zip(*sides, strict=True))


def real_examples(count=None, size=16000, direction=DIRECTION):
    """NLLB's own tokenizer is not to hand, so one is learned from the text."""
    pairs = seed_pairs(direction)
    tokenizer = learn_tokenizer(
        [text for pair in pairs for text in pair], [f"{c}_Latn" for c in direction], size
    )
    vocabulary = Vocabulary(tokenizer.backend_tokenizer.to_str(), Conventions(tokens={}))
    return tokenizer, vocabulary.encode([TextPair(*pair, direction) for pair in pairs[:count]])


class PlainLoop:
    """Training as transformers' own examples write it, with a fused optimiser."""

    def __init__(self, model, precision):
        self.model, self.precision = model, precision
        self.weights = [weight for weight in model.parameters() if weight.requires_grad]
        self.optimiser = torch.optim.AdamW(self.weights, 2e-4, fused=True)
        self.scaler = torch.amp.GradScaler(DEVICE, enabled=precision == torch.float16)

    def loss(self, batch):
        def padded(rows, value):
            return pad_sequence(list(map(torch.tensor, rows)), True, value).to(DEVICE)

        sources = padded([one.source for one in batch], PAD)
        with torch.autocast(DEVICE, self.precision, enabled=self.precision != torch.float32):
            return self.model(
                input_ids=sources,
                attention_mask=sources != PAD,
                decoder_input_ids=padded([[START, *one.target[:-1]] for one in batch], PAD),
                labels=padded([[-100, *one.target[1:]] for one in batch], -100),
                use_cache=False,
            ).loss

    def update(self, batch, parts=1):
        self.model.train()
        self.optimiser.zero_grad()
        for part in range(parts):
            self.scaler.scale(self.loss(batch[part::parts]) / parts).backward()
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.scaler.step(self.optimiser)
        self.scaler.update()


def timed(work):
    """Its result, and its seconds."""
    start = time.perf_counter()
    result = work()
    if DEVICE == "cuda":
        torch.cuda.synchronize()
    return result, time.perf_counter() - start
