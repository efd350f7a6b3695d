"""How far a tagger's logits are from a lesson's labels, and from its teacher's answers."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..networks.layers import pad
from .lessons import ANYTHING, NOT_REPORTED, UNKNOWN, Lesson
from .outputs import BEGINS, CLASSES, HOLDS_REPORT, OUTSIDE

_MENTION_WEIGHT = 2.0


def label_loss(logits: Tensor, batch: Sequence[Lesson]) -> Tensor:
    device = logits.device
    allowed = pad([lesson.allowed for lesson in batch], device)
    taught = (allowed != 0) & (allowed != ANYTHING)
    allowed = allowed[taught]
    # The loss is on the total chance of the classes that the label allows.
    forbidden = (allowed[:, None] >> torch.arange(CLASSES, device=device)) & 1 == 0
    chances = logits[taught][:, :CLASSES].log_softmax(dim=1).masked_fill(forbidden, -1e4)
    weights = torch.where((allowed == NOT_REPORTED) | (allowed == 1 << OUTSIDE), 1.0, _MENTION_WEIGHT)
    words = -(chances.logsumexp(dim=1) * weights).sum()
    begins = pad([[label - UNKNOWN for label in lesson.begins] for lesson in batch], device) + UNKNOWN
    holds = torch.tensor([lesson.holds_report for lesson in batch], device=device)
    total = words + _binary(logits[..., BEGINS], begins) + 3 * _binary(logits[:, 0, HOLDS_REPORT], holds)
    return total / logits[..., 0].numel()


def _binary(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    return functional.binary_cross_entropy_with_logits(logits[known], labels[known].float(), reduction="sum")


def imitation_loss(logits: Tensor, batch: Sequence[Lesson], softening: float = 2.0) -> Tensor:
    answers = [lesson.teacher for lesson in batch if lesson.teacher is not None]
    teacher = torch.nn.utils.rnn.pad_sequence(answers, batch_first=True).to(logits.device) / softening
    logits = logits / softening
    words = torch.zeros_like(logits[..., 0], dtype=torch.bool)
    for row, lesson in enumerate(batch):
        words[row, lesson.window.firsts] = True
    ours, theirs = logits[words], teacher[words]
    wanted = theirs[:, :CLASSES].softmax(dim=1)
    classes = functional.kl_div(ours[:, :CLASSES].log_softmax(dim=1), wanted, reduction="sum")
    inside = 1 - wanted[:, OUTSIDE]
    begins = functional.binary_cross_entropy_with_logits(
        ours[:, BEGINS], theirs[:, BEGINS].sigmoid(), inside, reduction="sum"
    )
    holds = functional.binary_cross_entropy_with_logits(
        logits[:, 0, HOLDS_REPORT], teacher[:, 0, HOLDS_REPORT].sigmoid(), reduction="sum"
    )
    return softening**2 * (classes + begins / 2 + 3 * holds) / words.numel()
