"""Random weights in NLLB's shapes, and real sentences."""

import random

import torch
from transformers import M2M100Config, M2M100ForConditionalGeneration

from parlata.io.files import read_lines
from parlata.models.subwords import learn_tokenizer
from parlata.models.vocabulary import Conventions, TextPair, Vocabulary
from support import SHARED

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DIRECTION = ("scn", "eng")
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


def real_examples(count, size=16000, direction=DIRECTION):
    """NLLB's own tokenizer is not to hand, so one is learned from the text."""
    pairs = seed_pairs(direction)
    tokenizer = learn_tokenizer(
        [text for pair in pairs for text in pair], [f"{c}_Latn" for c in direction], size
    )
    vocabulary = Vocabulary(tokenizer.backend_tokenizer.to_str(), Conventions(tokens={}))
    return tokenizer, vocabulary.encode([TextPair(*pair, direction) for pair in pairs[:count]])


def wait():
    if DEVICE == "cuda":
        torch.cuda.synchronize()
