"""The training loop. It resumes from its last save and keeps the weights that validate best."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.files import written_aside
from parlata.models.batches import Batch, Example, batches, count_steps, pack
from parlata.progress import progress

log = logging.getLogger(__name__)
_VALIDATIONS = 10
_MOST_STEPS_BETWEEN_SAVES = 500


@dataclass
class State:
    """All that a stage needs in order to go on, or to hand over when it is done."""

    step: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)
    best: dict[str, Any] = field(default_factory=dict)
    weights: dict[str, Any] = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)


def train_stage(
    model: Any, train: Sequence[Example], valid: Sequence[Example], stage: Stage, seed: int, checkpoint: Path
) -> list[dict[str, float]]:
    """Leave the model with its best weights, and return the learning curve."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    autocast = torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device))
    model.to(device)
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps = count_steps(train, stage)
    interval = min(math.ceil(steps / _VALIDATIONS), _MOST_STEPS_BETWEEN_SAVES)
    log.info("%d updates on %s in %s", steps, device, "bfloat16" if _has_bfloat16(device) else "float32")

    state = State(**torch.load(checkpoint, map_location="cpu")) if checkpoint.exists() else State()
    if state.step:
        log.info("Resuming after update %d from %s", state.step, checkpoint)
    if state.weights:
        model.load_state_dict(state.weights)
        optimiser.load_state_dict(state.optimiser)

    remaining = islice(batches(train, stage, steps, seed), state.step, steps)
    losses = []
    for batch in progress(remaining, "Training", initial=state.step, total=steps):
        state.step += 1
        torch.manual_seed(seed * 1_000_003 + state.step)  # Dropout then needs no saved state.
        optimiser.param_groups[0]["lr"] = stage.learning_rate * _schedule(state.step, steps, stage.warmup)
        with autocast:
            loss = _loss(model.train(), batch, stage.label_smoothing) / _predicted(batch)
        losses.append(_finite(loss.item(), "training", state.step))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()

        if state.step % interval == 0 or state.step == steps:
            with autocast:
                valid_loss = _finite(_validate(model, valid, stage.batch_tokens), "validation", state.step)
            if all(valid_loss < point["valid_loss"] for point in state.curve):
                state.best = {name: value.to("cpu", copy=True) for name, value in model.state_dict().items()}
            state.curve.append(
                {"step": state.step, "loss": sum(losses) / len(losses), "valid_loss": valid_loss}
            )
            losses.clear()
            log.info("Update %(step)d: loss %(loss).3f, validation loss %(valid_loss).3f", state.curve[-1])
            state.weights, state.optimiser = (
                (model.state_dict(), optimiser.state_dict()) if state.step < steps else ({}, {})
            )
            with written_aside(checkpoint) as aside:
                torch.save(vars(state), aside)

    model.load_state_dict(state.best)
    return state.curve


def _has_bfloat16(device: str) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _schedule(step: int, steps: int, warmup: float) -> float:
    rising = max(1, round(steps * warmup))
    return min(step / rising, (steps + 1 - step) / (steps + 1 - rising))


def _predicted(batch: Sequence[Example]) -> int:
    """The target's language token is forced when decoding, so it is not learned."""
    return sum(len(example.target) - 1 for example in batch)


def _loss(model: Any, batch: Batch, label_smoothing: float) -> Any:
    """Cross-entropy, summed over the predicted tokens."""
    pad, start = model.config.pad_token_id, model.config.decoder_start_token_id

    def padded(rows: list[list[int]]) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=pad).to(
            model.device
        )

    source = padded([example.source for example in batch])
    target = padded([[start, *example.target] for example in batch])
    logits = model(
        source, attention_mask=source != pad, decoder_input_ids=target[:, :-1], use_cache=False
    ).logits
    predictions, labels = logits[:, 1:].flatten(0, 1).float(), target[:, 2:].flatten()
    return cross_entropy(
        predictions, labels, ignore_index=pad, label_smoothing=label_smoothing, reduction="sum"
    )


@torch.no_grad()
def _validate(model: Any, examples: Sequence[Example], batch_tokens: int) -> float:
    return sum(_loss(model.eval(), batch, 0).item() for batch in pack(examples, batch_tokens)) / _predicted(
        examples
    )


def _finite(loss: float, kind: str, step: int) -> float:
    if not math.isfinite(loss):
        raise ParlataError(f"The {kind} loss became {loss} at update {step}. Try a lower learning_rate.")
    return loss
