"""The taggers in PyTorch."""

from typing import Self

from torch import Tensor, nn

from ..networks.layers import ConvEncoder, TransformerEncoder, standardise
from ..networks.pieces import WIDTH
from .engines import Shape
from .outputs import COLUMNS
from .windows import NO_DRUG


class TaggerNetwork(nn.Module):
    """An encoder over piece vectors, with a learned vector added at each drug name."""

    def __init__(self, encoder: ConvEncoder | TransformerEncoder, width: int, drugs: int) -> None:
        super().__init__()
        self.drug_vectors = nn.Embedding(drugs, WIDTH, padding_idx=NO_DRUG)
        nn.init.zeros_(self.drug_vectors.weight)
        self.encoder = encoder
        self.head = nn.Linear(width, COLUMNS)

    @classmethod
    def of_shape(cls, shape: Shape, drugs: int) -> Self:
        encoder = (
            ConvEncoder(shape.width, shape.dilations) if shape.dilations else TransformerEncoder(shape.layers)
        )
        return cls(encoder, shape.width, drugs)

    def forward(self, vectors: Tensor, drugs: Tensor, mask: Tensor) -> Tensor:
        logits: Tensor = self.head(standardise(self.encoder(vectors + self.drug_vectors(drugs), mask)))
        return logits
