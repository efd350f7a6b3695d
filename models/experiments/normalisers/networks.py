"""The paper's CNN and GRU, and its logistic regression over concatenated word vectors.

Phrases average under three words, so padding would be most of the work. The CNN and the GRU therefore
multiply only the real words by their weights, and place the products afterwards.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

WINDOWS = (3, 4, 5)
FEATURE_MAPS = 100
GRU_SIZE = 100
LOGISTIC_WORDS = 6
DROPOUT = 0.5


class Batch(NamedTuple):
    """Some phrases' words laid end to end, without padding."""

    vectors: Tensor
    """One row for each distinct word."""
    words: Tensor
    """For each word of each phrase, its row of `vectors`."""
    phrases: Tensor
    """For each word, the phrase that it is in."""
    positions: Tensor
    """For each word, its place in that phrase."""
    lengths: Tensor
    """For each phrase, its number of words."""


def pack(phrases: Sequence[list[int]], table: Tensor) -> tuple[Tensor, Batch]:
    """Return the rows of `table` that the phrases use, and their batch."""
    lengths = np.array([len(phrase) for phrase in phrases])
    rows, words = np.unique(np.fromiter(chain(*phrases), np.int64), return_inverse=True)
    owners = np.repeat(np.arange(len(phrases)), lengths)
    positions = np.arange(len(words)) - (lengths.cumsum() - lengths)[owners]
    used = torch.from_numpy(rows)
    indices = map(torch.from_numpy, (words, owners, positions, lengths))
    return used, Batch(table.index_select(0, used), *indices)


class Network(nn.Module):
    """Scores every concept for each phrase of a batch, whatever else the batch holds."""

    def __init__(self, features: int, concepts: int) -> None:
        super().__init__()
        self.output = nn.Linear(features, concepts)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)


class Cnn(Network):
    """One wide convolution for each window size, ReLU, and the maximum over positions."""

    def __init__(self, dimensions: int, concepts: int) -> None:
        super().__init__(len(WINDOWS) * FEATURE_MAPS, concepts)
        # A tap is one word's slot in one window size: twelve taps in all.
        self.taps = nn.Linear(dimensions, sum(WINDOWS) * FEATURE_MAPS, bias=False)
        self.bias = nn.Parameter(torch.zeros(len(WINDOWS) * FEATURE_MAPS))
        self._tap_targets = torch.tensor(
            [
                shift * len(WINDOWS) + window
                for window, size in enumerate(WINDOWS)
                for shift in reversed(range(size))
            ]
        )

    def forward(self, batch: Batch) -> Tensor:
        # One spare position gives every phrase a window of padding alone, not only the short ones.
        size, width = len(batch.lengths), int(batch.lengths.max()) + max(WINDOWS)
        products = self.taps(batch.vectors).index_select(0, batch.words)
        origins = (batch.phrases * width + batch.positions) * len(WINDOWS)
        targets = (origins.unsqueeze(1) + self._tap_targets).flatten()
        maps = torch.zeros(size * width * len(WINDOWS), FEATURE_MAPS)
        maps = maps.index_add(0, targets, products.view(-1, FEATURE_MAPS))
        # Pooling an image whose channels come last is vectorised; `max(dim=1)` is not.
        image = maps.view(size, width, 1, -1).permute(0, 3, 1, 2)
        pooled = functional.max_pool2d(image, (width, 1)).flatten(1)
        features = functional.dropout(torch.relu(pooled + self.bias), DROPOUT, self.training)
        return torch.as_tensor(self.output(features))


class Gru(Network):
    """A GRU (Cho et al. 2014) with ReLU for its candidate state; the last state is classified."""

    def __init__(self, dimensions: int, concepts: int) -> None:
        super().__init__(GRU_SIZE, concepts)
        self.inputs = nn.Linear(dimensions, 3 * GRU_SIZE)
        self.gates = nn.Linear(GRU_SIZE, 2 * GRU_SIZE, bias=False)
        self.candidate = nn.Linear(GRU_SIZE, GRU_SIZE, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        # With the longest phrases first and their ends aligned, each step only adds rows.
        rank = batch.lengths.argsort(descending=True, stable=True).argsort()
        steps = batch.positions + (batch.lengths.max() - batch.lengths)[batch.phrases]
        order = (steps * len(rank) + rank[batch.phrases]).argsort()
        inputs = self.inputs(batch.vectors).index_select(0, batch.words[order])
        state = torch.zeros(0, GRU_SIZE)
        for step in inputs.split(steps.bincount().tolist()) if len(steps) else ():
            state = functional.pad(state, (0, 0, 0, len(step) - len(state)))
            gate_input, candidate_input = step.split([2 * GRU_SIZE, GRU_SIZE], dim=1)
            reset, update = torch.sigmoid(gate_input + self.gates(state)).chunk(2, dim=1)
            candidate = torch.relu(candidate_input + self.candidate(reset * state))
            state = torch.lerp(state, candidate, update)
        state = functional.pad(state, (0, 0, 0, len(rank) - len(state))).index_select(0, rank)
        return torch.as_tensor(self.output(functional.dropout(state, DROPOUT, self.training)))


class Logistic(Network):
    """Multi-class logistic regression on a phrase's first word vectors, concatenated and padded."""

    def __init__(self, dimensions: int, concepts: int) -> None:
        super().__init__(LOGISTIC_WORDS * dimensions, concepts)

    def forward(self, batch: Batch) -> Tensor:
        kept = batch.positions < LOGISTIC_WORDS
        slots = torch.zeros(len(batch.lengths), LOGISTIC_WORDS, batch.vectors.shape[1])
        places = (batch.phrases[kept], batch.positions[kept])
        slots = slots.index_put(places, batch.vectors[batch.words[kept]])
        return torch.as_tensor(self.output(slots.flatten(1)))
