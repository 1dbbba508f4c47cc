"""A batch as one run of tokens. Only attention needs rows, and several examples share each row."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_MASKED = -1e4  # Finite, so that a row of padding gives no NaN, and within float16's range.


class PackedSide:
    """Where each source token, or each target token, lies in its example and in the rows."""

    def __init__(
        self,
        lengths: NDArray[np.int64],
        rows: NDArray[np.int64],
        columns: NDArray[np.int64],
        device: torch.device,
    ) -> None:
        """Each array is [examples]: its number of tokens, its row, and the column where it starts."""
        example = np.repeat(np.arange(len(lengths)), lengths)
        positions = np.arange(len(example)) - (np.cumsum(lengths) - lengths)[example]
        self.shape = int(rows.max()) + 1, int((columns + lengths).max())
        places = rows[example] * self.shape[1] + columns[example] + positions
        owners = np.full(self.shape, -1)
        owners.flat[places] = example
        self.first_columns = columns
        self._by_heads: dict[int, Tensor] = {}
        self.positions, self._places, self.owners = (
            torch.from_numpy(array).to(device) for array in (positions, places, owners)
        )

    def in_rows(self, flat: Tensor) -> Tensor:
        """[tokens, width] to [rows, columns, width]."""
        rows = flat.new_zeros(self.shape[0] * self.shape[1], flat.shape[-1])
        return rows.index_copy_(0, self._places, flat).view(*self.shape, -1)

    def flat(self, rows: Tensor) -> Tensor:
        """[rows, columns, ...] to [tokens, ...]."""
        return rows.flatten(0, 1).index_select(0, self._places)

    def in_heads(self, flat: Tensor, heads: int) -> Tensor:
        """[tokens, width] to [rows, heads, columns, head width], with one copy."""
        parts, (rows, columns) = flat.view(len(flat) * heads, -1), self.shape
        spread = parts.new_zeros(rows * heads * columns, parts.shape[1])
        return spread.index_copy_(0, self._head_places(heads), parts).view(rows, heads, columns, -1)

    def from_heads(self, spread: Tensor) -> Tensor:
        """[rows, heads, columns, head width] to [tokens, width]."""
        return (
            spread.flatten(0, 2)
            .index_select(0, self._head_places(spread.shape[1]))
            .view(len(self._places), -1)
        )

    def _head_places(self, heads: int) -> Tensor:
        if heads not in self._by_heads:
            columns = self.shape[1]
            firsts = self._places + self._places // columns * columns * (heads - 1)
            self._by_heads[heads] = (
                firsts[:, None] + columns * torch.arange(heads, device=firsts.device)
            ).flatten()
        return self._by_heads[heads]

    def mask(self, keys: "PackedSide", dtype: torch.dtype, causal: bool = False) -> Tensor:
        """[rows, 1, columns, key columns], to add to attention scores: examples do not see each other."""
        allowed = self.owners[:, None, :, None] == keys.owners[:, None, None, :]
        return (~(allowed.tril() if causal else allowed)).to(dtype) * _MASKED


def pack(lengths: Sequence[tuple[int, int]], device: torch.device) -> tuple[PackedSide, PackedSide]:
    """Place examples of these source and target lengths, longest first, in the first row with room."""
    sizes = np.array(lengths)
    source_width, target_width = sizes.max(axis=0).tolist()
    filled: list[tuple[int, int]] = []
    places = np.zeros((len(sizes), 3), int)
    for index in np.argsort(-sizes.sum(axis=1), kind="stable").tolist():
        source, target = lengths[index]
        fitting = (
            row
            for row, used in enumerate(filled)
            if used[0] + source <= source_width and used[1] + target <= target_width
        )
        row = next(fitting, len(filled))
        if row == len(filled):
            filled.append((0, 0))
        places[index] = row, *filled[row]
        filled[row] = filled[row][0] + source, filled[row][1] + target
    rows, source_columns, target_columns = places.T
    return (
        PackedSide(sizes[:, 0], rows, source_columns, device),
        PackedSide(sizes[:, 1], rows, target_columns, device),
    )
