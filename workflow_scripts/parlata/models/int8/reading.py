"""Read a model as transformers saved it, without the seconds that importing transformers takes."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from parlata.io.files import read_json
from parlata.models.int8.kernels import Floats
from parlata.models.int8.layers import Embedding, Linear, has_fast_int8
from parlata.models.int8.output import Output
from parlata.models.int8.transformer import (
    Attention,
    DecoderLayer,
    EncoderLayer,
    FeedForward,
    Module,
    Transformer,
)
from parlata.models.loading import loading
from parlata.models.vocabulary import Vocabulary

# The positions, then the encoder's layers and last norm, then the decoder's.
Stacks = tuple[Tensor, list[EncoderLayer], Module, list[DecoderLayer], Module]

_WEIGHTS = "model.safetensors"
_POSITIONS = 1024
_ACTIVATIONS: dict[str, Module] = {
    "relu": torch.relu_,
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "silu": functional.silu,
}


def read_transformer(folder: Path, vocabulary: Vocabulary) -> Transformer | None:
    """None if this CPU or this kind of model does not suit, or the folder has only CTranslate2's weights."""
    if not (has_fast_int8() and (folder / _WEIGHTS).exists()):
        return None
    config = read_json(folder / "config.json")
    is_t5 = config["model_type"] == "t5"
    if not (activation := _ACTIVATIONS.get(config["dense_act_fn" if is_t5 else "activation_function"])):
        return None
    torch.set_num_threads(1)  # Each batch has a core to itself.
    with loading(folder / _WEIGHTS):
        weights = load_file(folder / _WEIGHTS)
        table = weights["shared.weight" if is_t5 else "model.shared.weight"]
        return Transformer(
            Embedding(table, math.sqrt(config["d_model"]) if config.get("scale_embedding") else 1),
            *(_t5 if is_t5 else _nllb)(config, weights, activation),
            Output(weights.get("lm_head.weight", table), vocabulary.tokens(range(len(table)))),
            config["decoder_start_token_id"],
        )


def _nllb(config: dict[str, Any], weights: dict[str, Tensor], activation: Module) -> Stacks:
    width = config["d_model"]

    def linear(*names: str, scale: float = 1) -> Linear:
        kinds = ([weights[f"{name}.{kind}"] for name in names] for kind in ("weight", "bias"))
        return Linear(*(torch.cat(parts).mul_(scale) for parts in kinds))

    def norm(name: str) -> Module:
        weight, bias = (weights[f"{name}.{kind}"].clone() for kind in ("weight", "bias"))
        return partial(functional.layer_norm, normalized_shape=[width], weight=weight, bias=bias)

    def attention(stack: str, number: int, kind: str = "self_attn") -> Attention:
        name, heads = f"model.{stack}.layers.{number}.{kind}", config[f"{stack}_attention_heads"]
        query = linear(f"{name}.q_proj", scale=(width / heads) ** -0.5)
        key_value, output = linear(f"{name}.k_proj", f"{name}.v_proj"), linear(f"{name}.out_proj")
        return Attention(norm(f"{name}_layer_norm"), query, key_value, output, _no_bias(heads))

    def feed_forward(name: str) -> FeedForward:
        inner, outer = linear(f"{name}.fc1"), linear(f"{name}.fc2")
        return FeedForward(norm(f"{name}.final_layer_norm"), inner, activation, None, outer)

    encoder = [
        (attention("encoder", number), feed_forward(f"model.encoder.layers.{number}"))
        for number in range(config["encoder_layers"])
    ]
    decoder = [
        (
            attention("decoder", number),
            attention("decoder", number, "encoder_attn"),
            feed_forward(f"model.decoder.layers.{number}"),
        )
        for number in range(config["decoder_layers"])
    ]
    # Positions are counted from after the padding token's id.
    rates = torch.exp(torch.arange(width // 2) * -math.log(10000) / (width // 2 - 1))
    angles = (torch.arange(_POSITIONS) + config["pad_token_id"] + 1)[:, None] * rates
    return (
        torch.cat([angles.sin(), angles.cos()], 1),
        encoder,
        norm("model.encoder.layer_norm"),
        decoder,
        norm("model.decoder.layer_norm"),
    )


def _t5(config: dict[str, Any], weights: dict[str, Tensor], activation: Module) -> Stacks:
    width = config["d_model"]

    def linear(*names: str) -> Linear:
        return Linear(torch.cat([weights[f"{name}.weight"] for name in names]))

    def norm(name: str, scale: float = 1) -> Module:
        weight, epsilon = weights[f"{name}.weight"] * scale, config["layer_norm_epsilon"]
        return partial(functional.rms_norm, normalized_shape=[width], weight=weight, eps=epsilon)

    def attention(part: str, kind: str, bias: Floats) -> Attention:
        query, key, value, output = (f"{part}.{kind}.{letter}" for letter in "qkvo")
        return Attention(norm(f"{part}.layer_norm"), linear(query), linear(key, value), linear(output), bias)

    def feed_forward(part: str) -> FeedForward:
        name = f"{part}.DenseReluDense.w"
        gated = linear(f"{name}i_1") if config["is_gated_act"] else None
        inner = linear(f"{name}i_0" if gated else f"{name}i")
        return FeedForward(norm(f"{part}.layer_norm"), inner, activation, gated, linear(f"{name}o"))

    def self_attention(stack: str, number: int) -> Attention:
        buckets = weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        bias = _relative_bias(buckets, config["relative_attention_max_distance"], stack == "encoder")
        return attention(f"{stack}.block.{number}.layer.0", "SelfAttention", bias)

    encoder = [
        (self_attention("encoder", number), feed_forward(f"encoder.block.{number}.layer.1"))
        for number in range(config["num_layers"])
    ]
    decoder = [
        (
            self_attention("decoder", number),
            attention(f"decoder.block.{number}.layer.1", "EncDecAttention", _no_bias(config["num_heads"])),
            feed_forward(f"decoder.block.{number}.layer.2"),
        )
        for number in range(config["num_decoder_layers"])
    ]
    return (
        torch.zeros(_POSITIONS, 1),
        encoder,
        norm("encoder.final_layer_norm"),
        decoder,
        norm("decoder.final_layer_norm", width**-0.5 if config["scale_decoder_outputs"] else 1),
    )


def _no_bias(heads: int) -> Floats:
    return np.zeros((1, heads), np.float32)


def _relative_bias(buckets: Tensor, reach: int, both_ways: bool) -> Floats:
    """[buckets, heads] to [2 * reach + 1, heads]. Near keys have a bucket each, and far ones share."""
    offsets = torch.arange(-reach, reach + 1)
    distances, count = offsets.abs(), len(buckets) // 2 if both_ways else len(buckets)
    near = count // 2
    far = near + ((distances.clamp(min=near) / near).log() / math.log(reach / near) * (count - near)).long()
    chosen = torch.where(distances < near, distances, far.clamp(max=count - 1))
    return buckets[chosen + count * both_ways * (offsets > 0)].numpy()
