"""Boosted trees, as arrays that NumPy walks a level at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_ROWS_AT_ONCE = 512


class Forest(NamedTuple):
    """Full binary trees, a row each. The children of node `n` are `2n + 1` and `2n + 2`."""

    columns: NDArray[np.uint8]
    thresholds: Floats
    leaves: Floats

    def log_odds(self, rows: Floats) -> Floats:
        total = np.empty(len(rows), np.float32)
        count, splits = self.columns.shape
        trees = np.arange(count)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            nodes = np.zeros((len(block), count), np.intp)
            for _ in range(splits.bit_length()):
                values = np.take_along_axis(block, self.columns[trees, nodes], axis=1)
                nodes = 2 * nodes + 1 + (values > self.thresholds[trees, nodes])
            total[start : start + len(block)] = self.leaves[trees, nodes - splits].sum(axis=1)
        return total


def chance(log_odds: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(log_odds / 2)).astype(np.float32)
