"""The normaliser in PyTorch: a CNN whose phrase vector is compared with a vector for each concept."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..networks.layers import ConvEncoder, masked_max, masked_mean, standardise
from ..networks.pieces import WIDTH
from .shape import DILATIONS

CONV_WIDTH = 256


class NormaliserNetwork(nn.Module):
    def __init__(self, concepts: int, width: int = CONV_WIDTH) -> None:
        super().__init__()
        self.encoder = ConvEncoder(width, DILATIONS)
        self.blend = nn.Linear(2 * width + WIDTH, WIDTH + 1)
        self.concepts = nn.Linear(WIDTH, concepts, bias=False)

    def forward(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each phrase's unit vector, and the logit that it is no medical concept at all."""
        hidden = self.encoder(vectors, mask)
        # The mean of the raw pieces carries words that training never saw.
        pooled = (masked_max(hidden, mask), masked_mean(hidden, mask), masked_mean(vectors, mask))
        blended = self.blend(torch.cat([standardise(part) for part in pooled], dim=-1))
        return functional.normalize(standardise(blended[:, :WIDTH]), dim=-1), blended[:, WIDTH]

    def cosines(self, phrases: Tensor) -> Tensor:
        # Dividing the product is cheaper than normalising every concept at every step.
        cosines: Tensor = self.concepts(phrases) / self.concepts.weight.norm(dim=-1)
        return cosines
