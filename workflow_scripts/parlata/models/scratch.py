"""A new model in NLLB's architecture, so that one trainer and one decoder serve both."""

import json
import string
from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

from parlata.config.recipes import Scratch
from parlata.text.languages import language

MAX_POSITIONS = 1024


def learn_tokenizer(texts: Iterable[str], languages: Sequence[str], size: int) -> NllbTokenizer:
    learner = Tokenizer(models.BPE(unk_token="<unk>"))
    learner.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=list(string.ascii_letters + string.digits + string.punctuation),
        show_progress=False,
    )
    learner.train_from_iterator(texts, trainer)
    learned = json.loads(learner.to_str())["model"]
    tokens = [language(code).token for code in languages]
    return NllbTokenizer(
        vocab=learned["vocab"],
        merges=[tuple(merge) for merge in learned["merges"]],
        extra_special_tokens=tokens,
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
        attention_dropout=0.0,
        encoder_layerdrop=0.0,
        decoder_layerdrop=0.0,
        init_std=shape.width**-0.5,  # With the default, a narrow model takes far longer to learn to attend.
    )
    return M2M100ForConditionalGeneration(config)
