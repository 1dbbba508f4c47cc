"""From embedded tokens to the decoder's last hidden states, for each architecture."""

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import PreTrainedModel

from parlata.models.network.dropout import dropout
from parlata.models.network.packing import PackedSide


def autocast_once(values: Tensor) -> Tensor:
    """In autocast's precision, once, rather than again for each layer that reads them."""
    device = values.device.type
    return values.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else values


def project(layer: nn.Module, inputs: Tensor) -> Tensor:
    """[tokens, inputs] to [tokens, outputs]. peft would take two more passes to add an adapter's output."""
    if not isinstance(layer, LoraLayer):
        return layer(inputs)
    (name,) = layer.active_adapters
    narrow = layer.lora_A[name](layer.lora_dropout[name](inputs))
    widening = layer.lora_B[name].weight.to(narrow.dtype)
    return layer.base_layer(inputs).addmm_(narrow * layer.scaling[name], widening.T)


class NllbForward:
    """Runs the modules of transformers' M2M100 on packed tokens, which its own `forward` cannot take."""

    def __init__(self, model: PreTrainedModel, source: PackedSide, target: PackedSide) -> None:
        self._model, self._config, self._source, self._target = model.model, model.config, source, target
        self.source_attention: Tensor | None = None  # The last layer's scores, [rows, heads, target, source].

    def __call__(self, sources: Tensor, targets: Tensor) -> Tensor:
        """Embeddings, [source tokens, width] and [target tokens, width], to [target tokens, width]."""
        encoder, decoder = self._model.encoder, self._model.decoder
        source, target = self._source, self._target
        dtype = autocast_once(sources[:0]).dtype  # That of the scores.
        mask = source.mask(source, dtype)
        memory = self._add_positions(encoder, sources, source)
        for layer in encoder.layers:
            normed = autocast_once(layer.self_attn_layer_norm(memory))
            memory = memory + self._attend(layer.self_attn, normed, source, normed, source, mask)[0]
            memory = memory + self._feed_forward(layer, memory)
        memory = autocast_once(encoder.layer_norm(memory))

        causal, across = target.mask(target, dtype, causal=True), target.mask(source, dtype)
        hidden = self._add_positions(decoder, targets, target)
        for layer in decoder.layers:
            normed = autocast_once(layer.self_attn_layer_norm(hidden))
            hidden = hidden + self._attend(layer.self_attn, normed, target, normed, target, causal)[0]
            normed = autocast_once(layer.encoder_attn_layer_norm(hidden))
            read, self.source_attention = self._attend(
                layer.encoder_attn, normed, target, memory, source, across
            )
            hidden = hidden + read
            hidden = hidden + self._feed_forward(layer, hidden)
        return decoder.layer_norm(hidden)

    def _add_positions(self, stack: nn.Module, embedded: Tensor, side: PackedSide) -> Tensor:
        positions = stack.embed_positions.weights[side.positions + stack.embed_positions.offset]
        rate = getattr(self._config, "embedding_dropout", self._config.dropout)
        return self._dropout(embedded * stack.embed_tokens.embed_scale + positions, rate)

    def _attend(
        self,
        attention: nn.Module,
        queries: Tensor,
        query_side: PackedSide,
        keys: Tensor,
        key_side: PackedSide,
        mask: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The output, [query tokens, width], and the scores, [rows, heads, query columns, key columns]."""

        heads = attention.num_heads
        query = query_side.in_heads(project(attention.q_proj, queries) * attention.scaling, heads)
        key, value = (
            key_side.in_heads(project(one, keys), heads) for one in (attention.k_proj, attention.v_proj)
        )
        scores = (query @ key.mT).add_(mask)
        weights = self._dropout(scores.softmax(-1), self._config.attention_dropout)
        read = project(attention.out_proj, query_side.from_heads(weights @ value))
        return self._dropout(read, self._config.dropout), scores

    def _feed_forward(self, layer: nn.Module, hidden: Tensor) -> Tensor:
        wide = layer.activation_fn(project(layer.fc1, autocast_once(layer.final_layer_norm(hidden))))
        wide = self._dropout(wide, self._config.activation_dropout)
        return self._dropout(project(layer.fc2, wide), self._config.dropout)

    def _dropout(self, values: Tensor, rate: float) -> Tensor:
        return dropout(values, rate, self._model.training)


class T5Forward:
    """T5's positions are relative, so transformers' own stacks can take the packed rows."""

    def __init__(self, model: PreTrainedModel, source: PackedSide, target: PackedSide) -> None:
        self._model, self._source, self._target = model, source, target

    def __call__(self, sources: Tensor, targets: Tensor) -> Tensor:
        """Embeddings, [source tokens, width] and [target tokens, width], to [target tokens, width]."""
        source, target, config = self._source, self._target, self._model.config
        memory = self._model.encoder(
            inputs_embeds=source.in_rows(sources), attention_mask=source.mask(source, sources.dtype)
        )
        hidden = self._model.decoder(
            inputs_embeds=target.in_rows(targets),
            attention_mask=target.mask(target, targets.dtype, causal=True),
            encoder_hidden_states=memory.last_hidden_state,
            encoder_attention_mask=target.mask(source, targets.dtype),
            use_cache=False,
        )
        scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1
        return target.flat(hidden.last_hidden_state) * scale
