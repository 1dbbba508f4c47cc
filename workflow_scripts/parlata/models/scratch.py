"""A new model in NLLB's architecture, so that one trainer and one decoder serve both."""

import json
import string
from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers
from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

from parlata.config.bases import Scratch
from parlata.models.head_start import give_head_start

MAX_POSITIONS = 1024
MARKS = string.ascii_letters + string.digits + string.punctuation + "«»“”‘’„–—…°€"


def vocabulary_size(texts: Sequence[str]) -> int:
    """Small, so that each piece is seen often and related words share theirs."""
    return max(300, min(4000, round(0.7 * sum(map(len, texts)) ** 0.5)))


def learn_tokenizer(texts: Sequence[str], tokens: Sequence[str], size: int) -> NllbTokenizer:
    learner = Tokenizer(models.BPE(unk_token="<unk>"))
    # No piece joins a letter to a mark, or two digits: a model copies those best one by one.
    learner.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex(r"▁?[^\p{L}\p{M}▁]"), "isolated")]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=list(MARKS),
        show_progress=False,
    )
    learner.train_from_iterator(texts, trainer)
    learned = json.loads(learner.to_str())["model"]
    return NllbTokenizer(
        vocab=learned["vocab"],
        merges=[tuple(merge) for merge in learned["merges"]],
        extra_special_tokens=list(tokens),
        src_lang=tokens[0],
    )


def new_model(shape: Scratch, vocabulary_size: int) -> M2M100ForConditionalGeneration:
    config = M2M100Config(
        vocab_size=vocabulary_size,
        max_position_embeddings=MAX_POSITIONS,
        d_model=shape.width,
        encoder_layers=shape.encoder_layers,
        decoder_layers=shape.decoder_layers,
        encoder_attention_heads=shape.heads,
        decoder_attention_heads=shape.heads,
        encoder_ffn_dim=shape.feed_forward,
        decoder_ffn_dim=shape.feed_forward,
        dropout=shape.dropout,
        embedding_dropout=shape.dropout if shape.embedding_dropout is None else shape.embedding_dropout,
        attention_dropout=shape.inner_dropout,
        activation_dropout=shape.inner_dropout,
        encoder_layerdrop=0.0,
        decoder_layerdrop=0.0,
        init_std=shape.width**-0.5,  # With the default, a narrow model takes far longer to learn to attend.
    )
    model = M2M100ForConditionalGeneration(config)
    if shape.head_start:
        give_head_start(model)
    return model
