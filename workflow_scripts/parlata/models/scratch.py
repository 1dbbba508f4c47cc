"""A new model in NLLB's architecture, so that one trainer and one decoder serve both."""

from transformers import M2M100Config, M2M100ForConditionalGeneration

from parlata.config.bases import Scratch
from parlata.models.head_start import give_head_start

MAX_POSITIONS = 1024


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
