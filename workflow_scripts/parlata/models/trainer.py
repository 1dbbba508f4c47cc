"""The training loop. It resumes from its last save and keeps the weights that validate best."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

import torch

from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.models.checkpoints import Checkpoints, termination
from parlata.models.data.schedule import Batch, Schedule, batched
from parlata.models.network.device import Device
from parlata.models.network.network import Network, Weights
from parlata.models.optimisers import learning_rate, new_optimisers
from parlata.models.vocabulary import Example
from parlata.runtime.devices import is_out_of_memory
from parlata.runtime.orphans import sole_writer
from parlata.runtime.progress import progress

log = logging.getLogger(__name__)
_VALIDATIONS, _FEWEST_STEPS_BETWEEN_VALIDATIONS = 10, 50
_SECONDS_BETWEEN_SAVES = 300
_VALIDATED_AT_ONCE = 4000  # Tokens.


@dataclass
class State:
    """All that a stage needs in order to go on, or to hand over when it is done."""

    step: int = 0
    done: bool = False
    valid_loss_before: float = math.nan
    losses: list[float] = field(default_factory=list)  # Since the last validation.
    curve: list[dict[str, float]] = field(default_factory=list)
    best: list[tuple[float, Weights]] = field(default_factory=list)
    weights: Weights = field(default_factory=dict)
    optimiser_state: list[dict[str, Any]] = field(default_factory=list)  # The loss scaler's too.


class Trainer:
    def __init__(self, network: Network, device: Device, stage: Stage, pretrained: bool) -> None:
        self._network, self._device, self._stage, self._pretrained = network, device, stage, pretrained
        self._weights = network.trained()
        self._optimisers = new_optimisers(self._weights, stage, pretrained)

    def run(self, schedule: Schedule, valid: Sequence[Example], checkpoints: Checkpoints) -> State:
        """Leave the network with its best weights."""
        log.info("%d updates on %s", schedule.steps, self._device)
        with sole_writer(checkpoints.folder), self._explaining_memory():
            state = State(**checkpoints.load())
            self._resume(state, valid)
            if not state.done:
                self._train(state, schedule, valid, checkpoints)
        self._network.restore(state.best[0][1])
        return state

    def update(self, batch: Batch, rate: float) -> float:
        """One update, and its mean loss."""
        loss = self._in_micro_batches(
            partial(self._gradients, predicted=self._network.predicted(batch)), batch
        )
        scaler = self._device.scaler
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0, foreach=True)
        for optimiser in self._optimisers:
            scaler.step(optimiser)
        scaler.update()
        return loss

    def validate(self, examples: Sequence[Example]) -> float:
        total = self._in_micro_batches(self._summed_loss, examples, _VALIDATED_AT_ONCE)
        return total / self._network.predicted(examples)

    @contextmanager
    def _explaining_memory(self) -> Iterator[None]:
        """Smaller micro-batches cannot help one pair, nor the optimiser, whose step cannot be repeated."""
        try:
            yield
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            log.info("%s", error)
            adapter = "a lower rank" if self._stage.lora else "an adapter (`lora: {}` in the stage)"
            raise ParlataError(
                f"Training ran out of memory on {self._device.name}, and smaller micro-batches would not "
                f"help. Try a lower max_tokens, {adapter}, or a smaller base. With these settings and more "
                "memory, it goes on from its last save."
            ) from error

    def _resume(self, state: State, valid: Sequence[Example]) -> None:
        if state.step:
            log.info("Resuming after update %d", state.step)
        else:
            state.valid_loss_before = _finite(self.validate(valid), "validation", 0)
        if state.weights:
            self._network.restore(state.weights)
            for part, saved in zip(self._stateful(), state.optimiser_state, strict=True):
                if saved:  # The loss scaler has none from a card that needed no scaling.
                    part.load_state_dict(saved)

    def _train(
        self, state: State, schedule: Schedule, valid: Sequence[Example], checkpoints: Checkpoints
    ) -> None:
        steps = schedule.steps
        interval = self._stage.validate_every or max(
            math.ceil(steps / _VALIDATIONS), _FEWEST_STEPS_BETWEEN_VALIDATIONS
        )
        remaining = islice(schedule.batches(), state.step, steps)
        saved = time.monotonic()
        with termination() as terminated:
            for batch in progress(remaining, "Training", initial=state.step, total=steps):
                state.step += 1
                torch.manual_seed(
                    schedule.seed * 1_000_003 + state.step
                )  # Dropout then needs no saved state.
                loss = self.update(batch, learning_rate(self._stage, state.step, steps, self._pretrained))
                state.losses.append(_finite(loss, "training", state.step))
                validating = state.step % interval == 0 or state.step == steps
                if validating:
                    self._validate_and_keep_best(state, valid, steps)
                stopping = terminated.is_set() and not state.done
                if validating or stopping or time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                    state.weights = {} if state.done else self._network.snapshot()
                    state.optimiser_state = (
                        [] if state.done else [part.state_dict() for part in self._stateful()]
                    )
                    checkpoints.save(vars(state), state.step, state.done)
                    saved = time.monotonic()
                if stopping:
                    raise ParlataError(f"Stopped after update {state.step} of {steps}. Run again to go on.")
                if state.done:
                    return

    def _in_micro_batches(
        self, work: Callable[[Iterable[Batch]], float], examples: Sequence[Example], most: float = math.inf
    ) -> float:
        """If `work` runs out of memory, it starts again on smaller parts, and so does all later work."""
        while True:
            parts = list(batched(examples, min(most, self._device.micro_batch_tokens)))
            try:
                return work(parts)
            except RuntimeError as error:
                if not is_out_of_memory(error) or len(parts) == len(examples):
                    raise
            largest = max(sum(example.size for example in part) for part in parts if len(part) > 1)
            self._device.micro_batch_tokens = largest // 2
            log.warning("Out of memory; going on with %s", self._device)

    def _gradients(self, parts: Iterable[Batch], predicted: int) -> float:
        network, stage = self._network, self._stage
        if not network.training:
            network.train()
        for optimiser in self._optimisers:
            optimiser.zero_grad()
        total = 0.0
        for part in parts:
            with self._device.autocast():
                loss = network.loss(part, stage.label_smoothing, stage.guided_attention) / predicted
            self._device.scaler.scale(loss).backward()
            total += loss.item()
        return total

    @torch.no_grad()
    def _summed_loss(self, parts: Iterable[Batch]) -> float:
        self._network.eval()
        with self._device.autocast():
            return sum(self._network.loss(part).item() for part in parts)

    def _validate_and_keep_best(self, state: State, valid: Sequence[Example], steps: int) -> None:
        valid_loss = _finite(self.validate(valid), "validation", state.step)
        loss, state.losses = sum(state.losses) / len(state.losses), []
        state.curve.append({"step": state.step, "loss": loss, "valid_loss": valid_loss})
        log.info("Update %(step)d: loss %(loss).3f, validation loss %(valid_loss).3f", state.curve[-1])
        candidates = [*state.best, (valid_loss, self._network.snapshot())]
        state.best = sorted(candidates, key=lambda candidate: candidate[0])[: self._stage.average]

        losses = [point["valid_loss"] for point in state.curve]
        stale = len(losses) - 1 - losses.index(min(losses))
        state.done = state.step == steps or stale == self._stage.patience
        if state.done and len(state.best) > 1:
            mean = {
                name: sum(kept[name] for _, kept in state.best) / len(state.best) for name in self._weights
            }
            self._network.restore(mean)
            averaged = self.validate(valid)
            log.info("The mean of the %d best has validation loss %.3f", len(state.best), averaged)
            state.best = [(averaged, mean) if averaged < state.best[0][0] else state.best[0]]

    def _stateful(self) -> list[torch.optim.Optimizer | torch.amp.GradScaler]:
        return [*self._optimisers, self._device.scaler]


def _finite(loss: float, kind: str, step: int) -> float:
    if not math.isfinite(loss):
        raise ParlataError(f"The {kind} loss became {loss} at update {step}. Try a lower learning_rate.")
    return loss
