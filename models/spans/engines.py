"""A tagger's logits for windows: from ONNX Runtime on a CPU, or from PyTorch on a GPU."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from ..networks.graph import Graph, same_length_groups
from ..networks.pieces import WIDTH, Pieces
from ..networks.weights import Floats, Weights
from .windows import Window

_CACHED_PIECES = 512


class Shape(Struct, frozen=True):
    """A CNN if it has dilations, otherwise a transformer."""

    width: int = WIDTH
    dilations: tuple[int, ...] = ()
    layers: int = 0


class Engine(Protocol):
    def __call__(self, windows: Sequence[Window]) -> list[Floats]:
        """For each window, a row of logits for each of its pieces."""


class OnnxEngine:
    def __init__(self, shape: Shape, weights: Weights, pieces: Pieces, threads: int = 1) -> None:
        graph = Graph(weights)
        if shape.dilations:
            hidden = graph.conv_encoder("vectors", shape.width, shape.dilations)
        else:
            hidden = graph.transformer_encoder("vectors", shape.layers)
        self._session = graph.session([graph.linear(graph.standardise(hidden, shape.width), "head")], threads)
        self._pieces, self._drug_vectors = pieces, weights.floats("drug_vectors.weight")
        # The transformer's scales come from its input, so each window goes alone.
        self._most_pieces = _CACHED_PIECES if shape.dilations else 1

    def __call__(self, windows: Sequence[Window]) -> list[Floats]:
        logits: dict[int, Floats] = {}
        for group in same_length_groups([window.ids for window in windows], self._most_pieces):
            vectors = self._pieces.vectors(np.array([windows[index].ids for index in group]))
            drugs = np.array([windows[index].drugs for index in group])
            named = drugs.nonzero()
            vectors[named] += self._drug_vectors[drugs[named]]
            logits.update(zip(group, self._session.run(None, {"vectors": vectors})[0], strict=True))
        return [logits[index] for index in range(len(windows))]


class TorchEngine:
    def __init__(self, shape: Shape, weights: Weights, pieces: Pieces, device: str) -> None:
        from ..networks.accelerated import Accelerator
        from .network import TaggerNetwork

        network = TaggerNetwork.of_shape(shape, len(weights.arrays["drug_vectors.weight"]))
        self.accelerator = Accelerator(network, weights, pieces, device)

    def __call__(self, windows: Sequence[Window]) -> list[Floats]:
        network, table = self.accelerator.network, self.accelerator.table
        logits: dict[int, Floats] = {}
        for batch, (rows,) in self.accelerator.run(
            lambda ids, drugs: [network(table[ids], drugs, ids != 0)],
            [window.ids for window in windows],
            [window.drugs for window in windows],
        ):
            logits.update(zip(batch, rows, strict=True))
        return [logits[index][: len(window.ids)] for index, window in enumerate(windows)]
