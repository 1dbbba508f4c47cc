"""The output layer. About half of a multilingual vocabulary is in scripts that a sentence has no use for.

Pieces in Latin letters or in none, every single character, and each script's commonest pieces are always
scored. The rest of a script is scored from when the source has it, or the model makes one of its pieces
likely; and a sentence's first token is chosen among all rows. The model decides, so no table of languages can
be wrong, and a sentence's result does not depend on its batch. `./run bench rows` measures what this misses.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from parlata.models.int8.kernels import IMPOSSIBLE, Floats, Indices, keep_best, quantise
from parlata.models.int8.layers import Linear

Scripts = NDArray[np.bool_]  # [tokens, scripts]: which are scored.

_ROWS_AT_ONCE = 4096
_COMMONEST = 256  # Of each script's pieces. A vocabulary lists those first.
_WATCHED, _LIKELY = 32, np.log(3e-4)  # Of so many likeliest pieces, those above this bring in their script.


class Output:
    def __init__(self, weight: Tensor, pieces: Sequence[str]) -> None:
        """weight: [vocabulary, width]. Spare rows have an empty piece."""
        names = list(map(_script, pieces))
        large = [name for name, count in Counter(names).items() if name and count > _COMMONEST]
        numbers = {name: number for number, name in enumerate(large, 1)}
        self._scripts = np.array([numbers.get(name, 0) for name in names])
        groups = self._scripts * np.array([len(piece.lstrip("▁")) > 1 for piece in pieces])
        for group in numbers.values():
            groups[np.flatnonzero(groups == group)[:_COMMONEST]] = 0
        self._blocks: list[list[tuple[Indices, Linear]]] = []
        for group in range(len(large) + 1):
            rows = np.flatnonzero(groups == group)
            parts = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
            self._blocks.append([(part, Linear(weight[part])) for part in parts])

    def scripts_of(self, sources: Sequence[Sequence[int]]) -> Scripts:
        scripts = np.zeros((len(sources), len(self._blocks)), bool)
        for own, source in zip(scripts, sources, strict=True):
            own[self._scripts[source]] = True
        return scripts

    def likeliest(
        self, hidden: Tensor, count: int, banned: list[int], scripts: Scripts, whole: bool
    ) -> tuple[Floats, Indices]:
        """[tokens, width] to the log-probabilities and the ids of the likeliest, each [tokens, count].

        `scripts` gains those that the model turns to. With `whole`, all rows are scored.
        """
        quantised, scales = quantise(hidden.numpy())
        best = np.full((len(hidden), max(count, _WATCHED)), IMPOSSIBLE)
        ids, totals = np.zeros(best.shape, np.int64), np.zeros(len(hidden), np.float32)

        def score(group: int, tokens: Indices) -> None:
            inputs = torch.from_numpy(quantised[tokens])
            for rows, block in self._blocks[group]:
                logits = block.product(inputs).numpy()
                for token in banned:
                    logits[:, rows == token] = IMPOSSIBLE
                keep_best(logits, tokens, rows, scales, best, ids, totals)

        def log_ps() -> Floats:
            return best - best[:, :1] - np.log(totals)[:, None]

        everyone, others = np.arange(len(hidden)), range(1, len(self._blocks))
        for group in (0, *others) if whole else (0,):
            score(group, everyone)
        scripts[everyone[:, None], self._scripts[ids] * (log_ps() > _LIKELY)] = True
        for group in () if whole else others:
            if scripts[:, group].any():
                score(group, np.flatnonzero(scripts[:, group]))
        return log_ps()[:, :count], ids[:, :count]


def _script(piece: str) -> str:
    """Empty unless it has letters, and none is Latin."""
    names = [] if piece.isascii() else list(filter(None, map(_script_of_letter, piece)))
    return "" if not names or "LATIN" in names else names[0]


@cache
def _script_of_letter(character: str) -> str:
    return unicodedata.name(character, "").split(" ")[0] if unicodedata.category(character)[0] in "LM" else ""
