"""How far a tagger's logits are from the labels, or from the teacher's answers."""

import torch
from torch import Tensor
from torch.nn import functional

from ..outputs import BEGINS, BLAME, CLASSES, COLUMNS, HOLDS_REPORT, OUTSIDE, REPORTED, ROLE, SERIOUS, SIGN

SOFTENING = 1.5
"""The teacher's logits are divided by this, so that its doubts teach more."""
_MENTION_WEIGHT = 1.5
_WINDOW_WEIGHT = 2.5

_WEIGHTS = torch.zeros(COLUMNS)
_WEIGHTS[BEGINS], _WEIGHTS[HOLDS_REPORT] = 0.7, 2.0
_WEIGHTS[BLAME], _WEIGHTS[ROLE], _WEIGHTS[SIGN] = 0.5, 0.7, 0.5


def loss_of(logits: Tensor, targets: Tensor, *, from_teacher: bool) -> Tensor:
    """Both are windows by pieces by columns. A target that is NaN teaches nothing."""
    known, targets = ~targets.isnan(), targets.nan_to_num()
    logits = logits / SOFTENING if from_teacher else logits
    chances, wanted = logits[..., :CLASSES].log_softmax(dim=-1), targets[..., :CLASSES]
    weights = known * _WEIGHTS.to(logits.device)
    if from_teacher:
        statuses = -(chances * wanted).sum()
        # The teacher was taught these columns inside mentions only.
        weights[..., BEGINS] *= 1 - wanted[..., OUTSIDE]
        weights[..., BLAME] *= wanted[..., REPORTED, None]
    else:  # on the total chance of the classes that the label allows
        allowed = chances.masked_fill(wanted == 0, -1e4).logsumexp(dim=-1)
        in_mention = wanted[..., OUTSIDE] == 0
        statuses = -(allowed * known[..., OUTSIDE] * torch.where(in_mention, _MENTION_WEIGHT, 1.0)).sum()
    columns = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    total = statuses + columns + _window_loss(logits[..., SIGN], targets[..., SIGN], known[..., SIGN])
    return total * (SOFTENING if from_teacher else 1) / logits[..., 0].numel()


def _window_loss(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    """A post is judged by its highest word, so that word is taught the whole window's answer."""
    highest = logits.masked_fill(~known, -30).amax(dim=1)
    weights = known.any(dim=1) * _WINDOW_WEIGHT
    weights[:, SERIOUS - SIGN.start] *= 2
    return functional.binary_cross_entropy_with_logits(highest, targets.amax(dim=1), weights, reduction="sum")
