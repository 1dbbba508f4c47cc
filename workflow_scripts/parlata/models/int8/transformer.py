"""A pre-norm Transformer on unpadded tokens. NLLB and T5 differ only in the parts that they give it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from parlata.models.int8.kernels import Floats, Indices, attend
from parlata.models.int8.layers import Embedding, Linear
from parlata.models.int8.output import Output

Module = Callable[[Tensor], Tensor]


class Context(NamedTuple):
    """What each token attends to; see `attend`."""

    slots: Indices
    lengths: Indices
    positions: Indices


@dataclass
class Attention:
    norm: Module
    query: Linear
    key_value: Linear
    output: Linear
    bias: Floats  # [2 * reach + 1, heads], by relative position.

    def memory(self, states: Tensor) -> Floats:
        """[tokens, width] to [tokens, keys and values, heads, head width]."""
        return self.key_value(states).numpy().reshape(len(states), 2, self.bias.shape[1], -1)

    def __call__(self, normed: Tensor, memory: Floats, context: Context) -> Tensor:
        queries = self.query(normed).numpy().reshape(len(normed), *memory.shape[2:])
        return self.output(torch.from_numpy(attend(queries, memory, *context, self.bias)).flatten(1))


@dataclass
class FeedForward:
    norm: Module
    inner: Linear
    activation: Module
    gated: Linear | None
    outer: Linear

    def __call__(self, hidden: Tensor) -> Tensor:
        normed = self.norm(hidden)
        wide = self.activation(self.inner(normed))
        return self.outer(wide.mul_(self.gated(normed)) if self.gated else wide)


EncoderLayer = tuple[Attention, FeedForward]
DecoderLayer = tuple[Attention, Attention, FeedForward]  # It attends to its past, then to the source.


@dataclass
class Transformer:
    embedding: Embedding
    positions: Tensor  # [positions, width]
    encoder: list[EncoderLayer]
    encoder_norm: Module
    decoder: list[DecoderLayer]
    decoder_norm: Module
    output: Output
    start: int  # The decoder's first token.


class Decoding:
    """The decoder's state for a batch. It starts with one hypothesis for each source."""

    def __init__(self, model: Transformer, sources: Sequence[Sequence[int]]) -> None:
        self._model = model
        lengths = np.array(list(map(len, sources)))
        starts = np.cumsum(lengths) - lengths
        slots, owners = (
            starts[:, None] + np.arange(lengths.max()),
            np.repeat(np.arange(len(sources)), lengths),
        )
        context = Context(slots[owners], lengths[owners], np.arange(len(owners)) - starts[owners])
        hidden = model.embedding(np.fromiter(chain(*sources), np.int64)) + model.positions[context.positions]
        for attention, feed_forward in model.encoder:
            normed = attention.norm(hidden)
            hidden += attention(normed, attention.memory(normed), context)
            hidden += feed_forward(hidden)
        encoded = model.encoder_norm(hidden)
        self._source_memories = [across.memory(encoded) for _, across, _ in model.decoder]
        self._source = Context(slots, lengths, np.zeros_like(lengths))
        self._scripts = model.output.scripts_of(sources)
        self._memories = [np.empty_like(memory[:0]) for memory in self._source_memories]
        self._slots = np.empty((len(sources), 0), np.int64)  # [hypotheses, tokens so far]

    def select(self, hypotheses: Indices) -> None:
        """Go on with these. Those that share a past share its keys and values."""
        self._slots, self._scripts = self._slots[hypotheses], self._scripts[hypotheses]
        self._source = Context(*(part[hypotheses] for part in self._source))

    def likeliest(
        self, tokens: Indices, count: int, banned: list[int], whole: bool
    ) -> tuple[Floats, Indices]:
        """A step, and the log-probabilities and ids of the likeliest next tokens: [hypotheses, count]."""
        return self._model.output.likeliest(self.step(tokens), count, banned, self._scripts, whole)

    def step(self, tokens: Indices) -> Tensor:
        """Each hypothesis's last token, [hypotheses], to its hidden state, [hypotheses, width]."""
        model, (count, position) = self._model, self._slots.shape
        new = self._free_slots(count)
        self._slots = np.column_stack([self._slots, new])
        past = Context(self._slots, np.full(count, position + 1), np.full(count, position))
        hidden = model.embedding(tokens) + model.positions[position]
        for (attention, across, feed_forward), memory, source_memory in zip(
            model.decoder, self._memories, self._source_memories, strict=True
        ):
            normed = attention.norm(hidden)
            memory[new] = attention.memory(normed)
            hidden += attention(normed, memory, past)
            hidden += across(across.norm(hidden), source_memory, self._source)
            hidden += feed_forward(hidden)
        return model.decoder_norm(hidden)

    def _free_slots(self, count: int) -> Indices:
        """Those of hypotheses that were dropped are used again."""
        size = len(self._memories[0])
        free = np.flatnonzero(np.bincount(self._slots.ravel(), minlength=size + count) == 0)[:count]
        if free[-1] >= size:
            for layer, memory in enumerate(self._memories):
                self._memories[layer] = np.empty_like(memory, shape=(2 * (size + count), *memory.shape[1:]))
                self._memories[layer][:size] = memory
        return free
