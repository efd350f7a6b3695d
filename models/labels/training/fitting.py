"""Fitting the network. The corpus says which concepts a section lists, but not at which mention."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from ...networks.weights import Floats

_WIDTH, _MEMBERS = 4, 3
_EPOCHS, _BAGS_AT_ONCE = 8, 256
_LEAST_LABELS = 3
_DROPOUT, _RATE, _DECAY = 0.25, 0.01, 0.3


class Bag(NamedTuple):
    """The features of each mention of one concept in one section."""

    label: str
    mentions: list[set[str]]
    listed: bool


class Fitted(NamedTuple):
    features: list[str]
    arrays: dict[str, Floats]


def fit(bags: list[Bag], seed: int) -> Fitted:
    """A few small networks, side by side as one. A bag is listed if any one of its mentions says so."""
    seen = {(bag.label, feature) for bag in bags for mention in bag.mentions for feature in mention}
    counts = Counter(feature for _, feature in seen)
    features = sorted(feature for feature, count in counts.items() if count >= _LEAST_LABELS)
    numbers = {feature: number for number, feature in enumerate(features)}
    rows = [
        [np.array(sorted(numbers[one] for one in mention if one in numbers)) for mention in bag.mentions]
        for bag in bags
    ]
    listed = torch.tensor([bag.listed for bag in bags], dtype=torch.float32)
    torch.manual_seed(seed)
    chance = np.random.default_rng(seed)
    table = nn.EmbeddingBag(len(features), _MEMBERS * _WIDTH, mode="sum")
    nn.init.normal_(table.weight, std=0.02)
    output = nn.Parameter(torch.tensor([0.5, -0.5]).repeat(_MEMBERS * _WIDTH // 2))
    optimiser = torch.optim.AdamW([table.weight, output], weight_decay=_DECAY, fused=True)
    steps = _EPOCHS * -(-len(bags) // _BAGS_AT_ONCE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps, pct_start=0.1)
    for _ in range(_EPOCHS):
        order = chance.permutation(len(bags))
        for start in range(0, len(bags), _BAGS_AT_ONCE):
            batch = order[start : start + _BAGS_AT_ONCE]
            logits = _strongest(table, output, [rows[number] for number in batch])
            targets = listed[batch, None].expand_as(logits)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, targets).backward()
            optimiser.step()
            schedule.step()
    arrays = {"table": table.weight, "output": output / _MEMBERS}
    return Fitted(features, {name: array.detach().numpy() for name, array in arrays.items()})


def _strongest(table: nn.EmbeddingBag, output: torch.Tensor, bags: list[list[np.ndarray]]) -> torch.Tensor:
    """Each member's logit for each bag's strongest mention."""
    mentions = [mention for bag in bags for mention in bag]
    numbers = torch.from_numpy(np.concatenate(mentions))
    offsets = torch.from_numpy(np.cumsum([0, *map(len, mentions[:-1])]))
    kept = nn.functional.dropout(torch.ones(len(numbers)), _DROPOUT)
    logits = (table(numbers, offsets, kept).relu() * output).view(-1, _MEMBERS, _WIDTH).sum(2)
    owners = torch.repeat_interleave(torch.tensor(list(map(len, bags))))[:, None].expand_as(logits)
    return torch.zeros(len(bags), _MEMBERS).scatter_reduce(0, owners, logits, "amax", include_self=False)
