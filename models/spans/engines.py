"""A tagger's logits for windows: from ONNX Runtime on a CPU, or from PyTorch on a GPU."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..networks.graph import Graph, padded_groups
from ..networks.pieces import WIDTH, Ids, Pieces, pad_rows
from ..networks.weights import Floats, Weights
from .description import Shape
from .windows import MARKS

_CACHED_PIECES = 640


class Engine(Protocol):
    def __call__(self, windows: Sequence[Ids]) -> list[Floats]:
        """For each window, a row of logits for each of its pieces."""


class OnnxEngine:
    def __init__(self, shape: Shape, weights: Weights, pieces: Pieces, threads: int = 1) -> None:
        graph, has_table = Graph(weights), "table" in weights.arrays
        if shape.dilations:
            hidden = "vectors" if has_table else graph.project("vectors")
            hidden = graph.conv_encoder(hidden, shape.width, shape.dilations, shape.informed)
        else:
            hidden = graph.transformer_encoder("vectors", shape.layers)
        self._session = graph.session([graph.linear(graph.standardise(hidden, shape.width), "head")], threads)
        self._table, self._scales = weights.quantised("table") if has_table else pieces.quantised
        self._drug_vectors = weights.floats("drug_vectors.weight")
        self._mark_vectors = weights.floats("mark_vectors.weight")
        # The transformer's scales come from its input, so each window goes alone.
        self._most_pieces = _CACHED_PIECES if shape.dilations else 1

    def __call__(self, windows: Sequence[Ids]) -> list[Floats]:
        logits: dict[int, Floats] = {}
        for group, mask in padded_groups(windows, self._most_pieces):
            ids, drugs, marks = pad_rows([windows[at] for at in group]).transpose(2, 0, 1)
            vectors = self._table[ids] * self._scales[ids][..., None]
            marked = marks.nonzero()
            vectors[marked] += self._drug_vectors[drugs[marked]] + self._mark_vectors[marks[marked]]
            inputs = {"vectors": vectors, "mask": mask[..., None].astype(np.float32)}
            logits.update(zip(group, self._session.run(None, inputs)[0], strict=True))
        return [logits[at][: len(window)] for at, window in enumerate(windows)]


class TorchEngine:
    def __init__(self, shape: Shape, weights: Weights, pieces: Pieces, device: str) -> None:
        from ..networks.accelerated import Accelerator
        from .network import TaggerNetwork

        table = weights.floats("table") if "table" in weights.arrays else pieces.table()
        self.accelerator = Accelerator(TaggerNetwork.to_hold(shape, weights), weights, table, device)

    def __call__(self, windows: Sequence[Ids]) -> list[Floats]:
        network, table = self.accelerator.network, self.accelerator.table
        logits: dict[int, Floats] = {}
        for batch, (found,) in self.accelerator.run(
            lambda rows: [network(table[rows[..., 0]], rows)], windows
        ):
            logits.update(zip(batch, found, strict=True))
        return [logits[at][: len(window)] for at, window in enumerate(windows)]


def load_engine(shape: Shape, weights: Weights, pieces: Pieces, device: str, threads: int = 1) -> Engine:
    if "mark_vectors.weight" not in weights.arrays:  # the first layout has none
        weights.arrays["mark_vectors.weight"] = np.zeros((MARKS, WIDTH), np.float32)
    if device == "cpu":
        return OnnxEngine(shape, weights, pieces, threads)
    return TorchEngine(shape, weights, pieces, device)
