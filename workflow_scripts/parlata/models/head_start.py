"""First weights with which a new model can already see a token's neighbours, and copy what it attends to.

From random weights, finding these two skills takes most of the training that a CPU can afford.
"""

import math

import torch
from transformers import M2M100ForConditionalGeneration

_ENCODER_OFFSETS, _DECODER_OFFSETS = (-1, 1, -2), (-1, -2)
_SHARPNESS = 3.0
_QUIET = 0.3  # Other branches start small, so that they do not drown the embeddings.


@torch.no_grad()
def give_head_start(model: M2M100ForConditionalGeneration) -> None:
    width, heads = model.config.d_model, model.config.encoder_attention_heads
    encoder, decoder = model.model.encoder, model.model.decoder
    # The dimensions of the fastest position waves are kept for them alone.
    sines = torch.arange(min(width // heads // 2, width // 8))
    cosines = sines + width // 2
    content = torch.ones(width)
    content[sines] = content[cosines] = 0
    model.model.shared.weight *= content
    for name, weight in model.named_parameters():
        if name.endswith(("out_proj.weight", "fc2.weight")):
            weight *= content[:, None] * _QUIET * (width / weight.shape[1]) ** 0.5

    frequencies = torch.exp(-math.log(10_000) / (width // 2 - 1) * sines)
    for stack, offsets in ((encoder, _ENCODER_OFFSETS), (decoder, _DECODER_OFFSETS)):
        attention = stack.layers[0].self_attn
        for head, offset in enumerate(offsets[:heads]):
            own = slice(head * attention.head_dim, (head + 1) * attention.head_dim)
            query, key = attention.q_proj.weight[own].mul_(0.1), attention.k_proj.weight[own].mul_(0.1)
            # The query is this token's position, turned by the offset; the key is a position as it is.
            for projection, angles in ((query, frequencies * offset), (key, frequencies * 0)):
                along, across = _SHARPNESS * angles.cos(), _SHARPNESS * angles.sin()
                projection[sines, sines], projection[sines, cosines] = along, across
                projection[sines + len(sines), cosines], projection[sines + len(sines), sines] = (
                    along,
                    -across,
                )
            attention.v_proj.weight[own] *= content
            attention.out_proj.weight[:, own] /= _QUIET

    # With tied embeddings a new model repeats its last token, unless these signs cancel the likeness.
    signs = 1 - 2 * (torch.arange(width) % 2)
    decoder.layer_norm.weight *= signs
    # The last attention to the source undoes the signs, and its heads start by looking at one place.
    attention = decoder.layers[-1].encoder_attn
    rotation = torch.linalg.qr(torch.randn(width, width)).Q
    attention.v_proj.weight.copy_(rotation * content)
    attention.out_proj.weight.copy_((signs * content)[:, None] * rotation.T)
    for projection in (attention.q_proj.weight, attention.k_proj.weight):
        projection.copy_(projection[: attention.head_dim].repeat(heads, 1))
