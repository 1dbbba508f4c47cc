"""A transformers model, with all else that training adds to it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding
from transformers import PreTrainedModel

from parlata.config.recipes import Lora
from parlata.models.network.bodies import NllbForward, T5Forward, autocast_once
from parlata.models.network.dropout import Dropout
from parlata.models.network.head import ChunkedCrossEntropy
from parlata.models.network.packing import PackedSide, pack
from parlata.models.network.sampling import RowSampler, is_worth_sampling
from parlata.models.vocabulary import UNLINKED, Example

# Attention and feed-forward layers, by architecture.
_ADAPTED = {
    "m2m_100": (["q_proj", "k_proj", "v_proj", "out_proj"], ["fc1", "fc2"]),
    "t5": (["q", "k", "v", "o"], ["wi", "wi_0", "wi_1", "wo"]),
}
Weights = dict[str, Tensor]  # By parameter name.


class Network(torch.nn.Module):
    """`added` are the embedding rows of new tokens, which are trained under LoRA too."""

    def __init__(self, model: PreTrainedModel, added: slice = slice(0, 0), lemmas: int = 0) -> None:
        super().__init__()
        self.model, self._added = model, added
        self._is_nllb = model.config.model_type == "m2m_100"
        self._merge: Callable[[], PreTrainedModel] | None = None
        # Under LoRA, copies of the added rows: a gradient for the whole table would take a gigabyte.
        self.rows = torch.nn.ParameterList()
        self._sampler: RowSampler | None = None
        width = model.config.d_model
        self.lemmas = torch.nn.Parameter(torch.randn(lemmas, width) * width**-0.5 / 2) if lemmas else None

    def adapt(self, lora: Lora | None) -> None:
        """Fold any adapter into the weights. Then train a new one or, with none, every weight."""
        self._write_rows()
        if self._merge:
            self._merge()
        self._merge, self._sampler, self.rows = None, None, torch.nn.ParameterList()
        self.model.requires_grad_(True)
        if lora:
            attention, feed_forward = _ADAPTED[self.model.config.model_type]
            layers = attention + feed_forward * lora.feed_forward
            config = LoraConfig(
                r=lora.rank, lora_alpha=lora.alpha, lora_dropout=lora.dropout, target_modules=layers
            )
            self._merge = get_peft_model(self.model, config).merge_and_unload
            self.rows.extend(table[self._added].detach().clone() for table in self._tables())
        for parent in list(self.model.modules()):
            if hasattr(parent, "cast_input_dtype_enabled"):
                parent.cast_input_dtype_enabled = False  # Autocast would only cast it back.
            for name, child in parent.named_children():
                if isinstance(child, torch.nn.Dropout):
                    parent.add_module(name, Dropout(child.p))

    def trained(self) -> Weights:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def snapshot(self) -> Weights:
        return {name: weight.detach().to("cpu", copy=True) for name, weight in self.trained().items()}

    @torch.no_grad()
    def restore(self, snapshot: Weights) -> None:
        for name, weight in self.trained().items():
            weight.copy_(snapshot[name])

    def predicted(self, batch: Iterable[Example]) -> int:
        """NLLB's target begins with a language token, which is forced when decoding and so not learned."""
        return sum(len(example.target) - self._is_nllb for example in batch)

    def loss(
        self, batch: Sequence[Example], label_smoothing: float = 0, attention_weight: float = 0
    ) -> Tensor:
        """Cross-entropy, summed over the predicted tokens, plus the weighted loss of guided attention."""
        self._write_rows()
        source, target = pack([(len(one.source), len(one.target)) for one in batch], self.model.device)
        start = self.model.config.decoder_start_token_id
        sources = self._embed(self._concatenate(one.source for one in batch))
        if self.lemmas is not None:
            sources = sources + embedding(self._concatenate(one.lemmas for one in batch), self.lemmas)
        targets = self._embed(self._concatenate([start, *one.target[:-1]] for one in batch))
        body = (NllbForward if self._is_nllb else T5Forward)(self.model, source, target)
        learned = (target.positions >= int(self._is_nllb)).nonzero()[:, 0]
        hidden = body(sources, targets).index_select(0, learned)
        labels = self._concatenate(one.target for one in batch)[learned]

        loss = self._cross_entropy(autocast_once(hidden), labels, label_smoothing)
        if attention_weight and isinstance(body, NllbForward):
            loss = loss + attention_weight * self._attention_loss(
                body.source_attention, batch, source, target
            )
        return loss

    def _cross_entropy(self, hidden: Tensor, labels: Tensor, label_smoothing: float) -> Tensor:
        """hidden: [tokens, width]; labels: [tokens]. Validation is exact, as is a trained output layer."""
        head = self._tables()[-1]
        weight, sampler = autocast_once(head.detach()), None
        trained, span = (self.rows[-1], self._added) if self.rows else (head, slice(None))
        if not torch.is_grad_enabled():
            trained = weight[:0]
        elif self.rows and is_worth_sampling(len(weight), len(trained)):
            # Not before now: the table has yet to reach its device and precision when it is adapted.
            sampler = self._sampler = self._sampler or RowSampler(weight, span)
        return ChunkedCrossEntropy.apply(hidden, weight, trained, span, labels, label_smoothing, sampler)

    def _attention_loss(
        self, attention: Tensor, batch: Sequence[Example], source: PackedSide, target: PackedSide
    ) -> Tensor:
        """How far the last layer's heads are from looking at the next token's source. One is left free.

        `attention` holds their scores, [rows, heads, target columns, source columns].
        """
        links = self._concatenate(
            [UNLINKED if link == UNLINKED else link + column for link in one.links]
            or [UNLINKED] * len(one.target)
            for one, column in zip(batch, source.first_columns.tolist(), strict=True)
        )
        scores = target.flat(attention[:, :-1].transpose(1, 2)).flatten(0, 1).float()
        heads = attention.shape[1] - 1
        wanted = links.repeat_interleave(heads)
        return cross_entropy(scores, wanted, ignore_index=UNLINKED, reduction="sum") / max(1, heads)

    def _tables(self) -> list[Tensor]:
        """The input embeddings and, unless it is tied to them, the output layer: [vocabulary, width]."""
        inputs, outputs = self.model.get_input_embeddings().weight, self.model.lm_head.weight
        return [inputs] if inputs is outputs else [inputs, outputs]

    @torch.no_grad()
    def _write_rows(self) -> None:
        for table, rows in zip(self._tables(), self.rows, strict=False):
            table[self._added] = rows

    def _embed(self, ids: Tensor) -> Tensor:
        """[tokens] to [tokens, width]."""
        embedded = embedding(ids, self._tables()[0]).float()
        if self.rows and len(rows := self.rows[0]):
            slots = ids - self._added.start
            is_added = (slots >= 0) & (slots < len(rows))
            return torch.where(is_added[:, None], embedding(slots * is_added, rows), embedded)
        return embedded

    def _concatenate(self, sequences: Iterable[Iterable[int]]) -> Tensor:
        return torch.from_numpy(np.fromiter(chain.from_iterable(sequences), np.int64)).to(self.model.device)
