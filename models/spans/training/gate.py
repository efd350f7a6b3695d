"""Training the gate, on the same short windows as the CNN."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...networks.fitting import Run, batches_of_few_shapes, fit, pad_roundly
from ...networks.layers import masked_max, standardise
from ...networks.pieces import WIDTH, Pieces
from ...networks.weights import Floats
from ...records import CRITERIA, TAGS
from ..gate import is_brief
from ..outputs import HOLDS_REPORT, REPORTED, SERIOUS, SIGN, SIGN_NAMES
from .targets import Example

_NUMBERS, _HIDDEN = 16, 96
_TELLING = [REPORTED, SIGN.start + SIGN_NAMES.index("stopped")]
_GRAVE = list(range(SERIOUS, SERIOUS + 1 + len(CRITERIA) + len(TAGS)))
_GRAVE_WEIGHT = 4.0


class _Network(nn.Module):
    """A piece's numbers come from MiniLM's vector for it, so that unseen words read like their kin."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self._table = standardise(table)
        self.numbers = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(WIDTH, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, _NUMBERS)
        )
        self.head = nn.Linear(_NUMBERS, 1)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = ids.unique(return_inverse=True)
        logits: Tensor = self.head(masked_max(self.numbers(self._table[distinct])[places], ids != 0))
        return logits[:, 0]

    @torch.no_grad()
    def arrays(self) -> dict[str, Floats]:
        parts = {"table": self.numbers(self._table), "weights": self.head.weight[0], "bias": self.head.bias}
        return {name: part.detach().cpu().numpy() for name, part in parts.items()}


def train_gate(examples: Sequence[Example], pieces: Pieces, run: Run, epochs: int = 4) -> dict[str, Floats]:
    torch.manual_seed(run.seed)
    network = _Network(torch.from_numpy(pieces.table()).to(run.device)).to(run.device)
    short = [
        (example.rows[:, 0], *_target(example))
        for example in examples
        if is_brief(example.rows) and not np.isnan(example.targets[0, HOLDS_REPORT])
    ]

    def batches(_epoch: int, rng: random.Random) -> list[list[tuple[np.ndarray, float, float]]]:
        return batches_of_few_shapes(short, lambda item: len(item[0]), 4000, rng)

    def loss(batch: list[tuple[np.ndarray, float, float]]) -> Tensor:
        logits = network(pad_roundly([item[0] for item in batch], 0, run.device))
        targets, weights = torch.tensor([item[1:] for item in batch], device=run.device).T
        return functional.binary_cross_entropy_with_logits(logits, targets, weights)

    fit("gate", network, batches, loss, epochs=run.epochs(epochs), rate=lambda _: 3e-3, run=run)
    return network.arrays()


def _target(example: Example) -> tuple[float, float]:
    """The chance that a window holds something, and how much missing it would cost."""
    highest = np.nan_to_num(example.targets).max(axis=0)
    grave = float(highest[_GRAVE].max())
    return max(grave, float(highest[_TELLING].max())), 1 + _GRAVE_WEIGHT * grave
