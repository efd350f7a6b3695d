"""Adadelta (Zeiler 2012) that can update a few rows of a large table."""

import torch
from torch import Tensor

DECAY = 0.95
EPSILON = 1e-6
_BLOCK = 2**17


class Adadelta:
    """Updates one tensor in place, with the same result as `torch.optim.Adadelta`."""

    def __init__(self, weights: Tensor) -> None:
        self._weights = weights.detach()
        self._gradients = torch.zeros_like(self._weights)
        self._updates = torch.zeros_like(self._weights)
        self._last_step = torch.zeros(len(weights))
        self._step = 0

    def step(self, gradient: Tensor) -> None:
        """Update the whole tensor, in blocks that stay in the processor's cache."""
        rows = max(1, _BLOCK // gradient[0].numel())
        tensors = (self._weights, gradient, self._gradients, self._updates)
        for weights, *rest in zip(*(tensor.split(rows) for tensor in tensors), strict=True):
            weights.sub_(_update(*rest))

    def step_rows(self, rows: Tensor, gradient: Tensor) -> None:
        """Update distinct `rows`; all others have a zero gradient. Do not mix with `step`.

        A zero gradient only decays a row's averages, so that is caught up when the row returns.
        """
        missed = (DECAY ** (self._step - self._last_step[rows])).unsqueeze(1)
        self._step += 1
        self._last_step[rows] = self._step
        gradients = self._gradients.index_select(0, rows).mul_(missed)
        updates = self._updates.index_select(0, rows).mul_(missed)
        self._weights.index_add_(0, rows, _update(gradient, gradients, updates).neg_())
        self._gradients.index_copy_(0, rows, gradients)
        self._updates.index_copy_(0, rows, updates)


def _update(gradient: Tensor, gradients: Tensor, updates: Tensor) -> Tensor:
    """Return the step to subtract, and advance both running averages of squares."""
    gradients.mul_(DECAY).addcmul_(gradient, gradient, value=1 - DECAY)
    update = (gradients + EPSILON).div_(updates + EPSILON).rsqrt_().mul_(gradient)
    updates.mul_(DECAY).addcmul_(update, update, value=1 - DECAY)
    return update
