"""Optimisers, and the schedule of their rate."""

from collections import defaultdict

import torch
from torch import Tensor

from parlata.config.recipes import Stage


def new_optimisers(weights: dict[str, Tensor], stage: Stage, pretrained: bool) -> list[torch.optim.Optimizer]:
    hidden = {
        name: weight
        for name, weight in weights.items()
        if stage.optimiser == "muon" and weight.ndim == 2 and (".layers." in name or ".block." in name)
    }
    others = [weight for name, weight in weights.items() if name not in hidden]
    betas, decay = ((0.9, 0.999), 0) if pretrained else ((0.9, 0.98), 0.01)
    adamw = torch.optim.AdamW(others, betas=betas, weight_decay=decay, fused=True)
    return [adamw, _Muon(hidden.values(), {"lr": 0.0})] if hidden else [adamw]


def learning_rate(stage: Stage, step: int, steps: int, pretrained: bool) -> float:
    peak = stage.learning_rate or (2e-4 if stage.lora else 5e-5 if pretrained else 2e-3)
    warmup_steps = max(1, round(steps * stage.warmup))
    return peak * min(
        step / warmup_steps, (steps + 1 - step) / (steps + 1 - warmup_steps) if stage.decay else 1
    )


class _Muon(torch.optim.Optimizer):
    """Orthogonalised momentum. torch's own works in bfloat16, which most CPUs can only emulate."""

    MOMENTUM, DECAY, ROUNDS = 0.9, 0.1, 4

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - self.MOMENTUM), self.MOMENTUM)
            wide = (weight.T, update.T) if len(weight) > len(weight.T) else (weight, update)
            by_shape[wide[0].shape].append(wide)
        for (_, width), alike in by_shape.items():
            weights, updates = zip(*alike, strict=True)
            for weight, update in zip(weights, self._orthogonal(torch.stack(updates)), strict=True):
                # This scale gives the update the size of AdamW's, so that one rate serves both.
                weight.mul_(1 - group["lr"] * self.DECAY).add_(update, alpha=-0.2 * group["lr"] * width**0.5)

    def _orthogonal(self, updates: Tensor) -> Tensor:
        """Newton-Schulz on [matrices, height, width], with Keller Jordan's coefficients."""
        updates /= updates.norm(dim=(1, 2), keepdim=True) + 1e-12
        for _ in range(self.ROUNDS):
            gram = updates @ updates.mT
            factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            factor.diagonal(dim1=1, dim2=2).add_(3.4445)
            updates = factor @ updates
        return updates
