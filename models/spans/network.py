"""The taggers in PyTorch."""

from typing import Self

from torch import Tensor, nn

from ..networks.layers import ConvEncoder, TransformerEncoder, standardise
from ..networks.weights import Weights
from .description import Shape
from .windows import MARKS


class TaggerNetwork(nn.Module):
    """An encoder over piece vectors, to which learned vectors for the drug and the mark are added."""

    def __init__(
        self, encoder: ConvEncoder | TransformerEncoder, head: nn.Linear, drugs: int, width: int
    ) -> None:
        super().__init__()
        self.drug_vectors = nn.Embedding(drugs, width, padding_idx=0)
        self.mark_vectors = nn.Embedding(MARKS, width, padding_idx=0)
        nn.init.zeros_(self.drug_vectors.weight)
        nn.init.zeros_(self.mark_vectors.weight)
        self.encoder, self.head = encoder, head

    @classmethod
    def to_hold(cls, shape: Shape, weights: Weights) -> Self:
        arrays = weights.arrays
        encoder: ConvEncoder | TransformerEncoder
        if shape.dilations:
            encoder = ConvEncoder(shape.width, shape.dilations, shape.informed)
            encoder.project = None if "table" in arrays else encoder.project
        else:
            encoder = TransformerEncoder(shape.layers, len(arrays["encoder.position_vectors.weight"]))
        head = nn.Linear(shape.width, len(arrays["head.bias"]))
        return cls(encoder, head, *arrays["drug_vectors.weight"].shape)

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        """`rows` are a window's, padded with zeros, and `vectors` are those of its pieces."""
        ids, drugs, marks = rows.unbind(-1)
        vectors = vectors + (self.drug_vectors(drugs) + self.mark_vectors(marks)).to(vectors.dtype)
        logits: Tensor = self.head(standardise(self.encoder(vectors, ids != 0)))
        return logits
