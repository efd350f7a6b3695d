"""A first pass that clears the short posts in which the taggers would find nothing. Most tweets are such."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..networks.pieces import Ids
from ..networks.weights import Floats, Weights, sigmoid
from ..records import ROLES
from .outputs import COLUMNS, OUTSIDE, ROLE
from .windows import PRODUCT

MOST_PIECES = 64

NOTHING: Floats = np.full(COLUMNS, -15, np.float32)
"""The logits of each piece of a cleared window."""
NOTHING[OUTSIDE], NOTHING[ROLE.start + ROLES.index("mentioned")] = 0, 0


def is_brief(window: Ids) -> bool:
    """Like a tweet: short, and not under a product. Few of these report anything."""
    return len(window) <= MOST_PIECES and window.item(1, 2) != PRODUCT


class Gate:
    """Each piece has a few numbers. A window's highest of each are weighed, and word order plays no part."""

    def __init__(self, weights: Weights, line: float) -> None:
        self._table, self._line = weights.floats("table"), line
        self._weights, self._bias = weights.floats("weights"), weights.floats("bias")

    def __call__(self, windows: Sequence[Ids], heads: Ids) -> NDArray[np.bool_]:
        """Whether each window is cleared. `heads` are where they begin, end to end."""
        cleared = np.fromiter(map(is_brief, windows), bool, len(windows))
        if cleared.any():
            highest = np.maximum.reduceat(self._table[np.concatenate(windows)[:, 0]], heads)
            # No matrix product, whose rounding can depend on the number of rows.
            cleared &= sigmoid((highest * self._weights).sum(axis=1) + self._bias) < self._line
        return cleared
