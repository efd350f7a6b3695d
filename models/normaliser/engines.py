"""The normaliser's best concepts for phrases: from ONNX Runtime on a CPU, or from PyTorch on a GPU."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..networks.graph import Graph, padded_groups
from ..networks.pieces import WIDTH, Ids, Pieces, pad_rows
from ..networks.weights import Floats, Weights
from .shape import DILATIONS

if TYPE_CHECKING:
    from torch import Tensor

NEAREST = 16
"""Confidence is shared among this many concepts; the rest hold next to none."""
_CACHED_PIECES = 512


class Nearest(NamedTuple):
    """A row for each phrase."""

    cosines: Floats
    concepts: Floats
    """The numbers of the nearest concepts, best first."""
    vectors: Floats
    no_concept: Floats
    """The logit that the phrase is no medical concept."""


class Engine(Protocol):
    def __call__(self, rows: Sequence[Ids]) -> Nearest: ...


class OnnxEngine:
    def __init__(self, weights: Weights, pieces: Pieces, threads: int = 1) -> None:
        graph, width = Graph(weights), len(weights.arrays["encoder.project.bias"])
        hidden = graph.conv_encoder(graph.project("vectors"), width, DILATIONS)
        length = graph.masked_sum("mask")
        means = [graph.node("Div", graph.masked_sum(values), length) for values in (hidden, "vectors")]
        parts = list(map(graph.standardise, (graph.masked_max(hidden), *means), (width, width, WIDTH)))
        blended = graph.linear(graph.node("Concat", *parts, axis=2), "blend")
        vectors = graph.slice(blended, 0, WIDTH, axis=2)
        products = graph.linear(graph.standardise(vectors, WIDTH), "concepts")
        nearest = graph.top(products, min(NEAREST, len(weights.arrays["concepts.weight"])))
        outputs = [*nearest, graph.node("LayerNormalization", vectors, graph.ones(WIDTH))]
        self._session = graph.session([*outputs, graph.slice(blended, WIDTH, WIDTH + 1, axis=2)], threads)
        self._pieces = pieces

    def __call__(self, rows: Sequence[Ids]) -> Nearest:
        cosines, concepts, vectors, no_concept = _in_order(
            (group, self._run(pad_rows([rows[at] for at in group]), mask))
            for group, mask in padded_groups(rows, _CACHED_PIECES)
        )
        length = WIDTH**0.5  # of any standardised vector
        return Nearest(cosines / length, concepts, vectors / length, no_concept)

    def _run(self, ids: Ids, mask: NDArray[np.bool_]) -> Any:
        inputs = {"vectors": self._pieces.vectors(ids), "mask": mask[..., None].astype(np.float32)}
        return self._session.run(None, inputs)


class TorchEngine:
    def __init__(self, weights: Weights, pieces: Pieces, device: str) -> None:
        from ..networks.accelerated import Accelerator
        from .network import NormaliserNetwork

        sizes = len(weights.arrays["concepts.weight"]), len(weights.arrays["encoder.project.bias"])
        self._network = NormaliserNetwork(*sizes)
        self.accelerator = Accelerator(self._network, weights, pieces.table(), device)

    def __call__(self, rows: Sequence[Ids]) -> Nearest:
        return _in_order(self.accelerator.run(self._nearest, rows))

    def _nearest(self, ids: "Tensor") -> list["Tensor"]:
        vectors, no_concept = self._network(self.accelerator.table[ids], ids != 0)
        cosines = self._network.concepts(vectors)
        return [*cosines.topk(min(NEAREST, cosines.shape[1])), vectors, no_concept]


def _in_order(batches: Iterable[tuple[list[int], list[NDArray[Any]]]]) -> Nearest:
    groups, outputs = zip(*batches, strict=True)
    order = np.concatenate(groups).argsort()
    return Nearest(
        *(np.concatenate(parts).reshape(len(order), -1)[order] for parts in zip(*outputs, strict=True))
    )
