"""The two encoders as int8 ONNX graphs, built from the safetensors when a model loads.

A CNN's products are of integers with static scales, and its padding is masked, so a row's result is the
same to the last bit whatever its batch mates are.
"""

from collections.abc import Iterator, Sequence, Sized
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray

from . import onnx_bytes
from .pieces import WIDTH
from .weights import Weights

LAYERS, HEADS, POSITIONS = 6, 12, 256
STEP, ZERO = 0.05, 128
CLIP = 127 * STEP
_MICROSOFT = "com.microsoft"


class Graph:
    """Builds a graph from the inputs `vectors` and `mask`. A method adds nodes and names its output."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._step, self._zero = self.constant(np.float32(STEP)), self.constant(np.uint8(ZERO))

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(onnx_bytes.node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(onnx_bytes.tensor(name, np.asarray(value)))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def ones(self, width: int) -> str:
        return self.constant(np.ones(width, np.float32))

    def stored(self, name: str) -> str:
        return self.constant(self._weights.floats(name))

    def standardise(self, values: str, width: int) -> str:
        """Normalise each position, and quantise it with the static scale."""
        normal = self.node("LayerNormalization", values, self.ones(width))
        return self.node("QuantizeLinear", normal, self._step, self._zero)

    def linear(self, quantised: str, name: str) -> str:
        matrix, scale, bias = self._matrix(name)
        inputs = (quantised, matrix, self._step, scale, self._zero, "", bias)
        return self.node("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT)

    def dynamic_linear(self, values: str, name: str) -> str:
        """Takes its scale from the whole input, so a graph with one must be run a row at a time."""
        matrix, scale, bias = self._matrix(name)
        return self.node("DynamicQuantizeMatMul", values, matrix, scale, "", bias, domain=_MICROSOFT)

    def levelled_linear(self, values: str, name: str) -> str:
        """Scales each position first. In the feed-forward layers one huge position would blur the rest."""
        matrix, scale, bias = self._matrix(name)
        peaks = self.node("ReduceMax", self.node("Abs", values), self.integers(2), keepdims=1)
        level = self.node("Div", values, peaks)
        products = self.node("DynamicQuantizeMatMul", level, matrix, scale, domain=_MICROSOFT)
        return self.node("Add", self.node("Mul", products, peaks), bias)

    def slice(self, values: str, start: int, end: int, axis: int = 1) -> str:
        return self.node("Slice", values, self.integers(start), self.integers(end), self.integers(axis))

    def top(self, values: str, count: int) -> tuple[str, str]:
        """The largest values along the last axis, and their positions."""
        name = f"node{len(self._nodes)}"
        self._nodes.append(onnx_bytes.node("TopK", [values, self.integers(count)], [name, f"{name}.at"]))
        return name, self.node("Cast", f"{name}.at", to=onnx_bytes.FLOAT)

    def masked_max(self, values: str) -> str:
        lowered = self.node("Mul", self.node("Sub", "mask", self.ones(1)), self.constant(np.float32(1e4)))
        return self.node("ReduceMax", self.node("Add", values, lowered), self.integers(1), keepdims=1)

    def masked_sum(self, values: str) -> str:
        """Added up in order, so that the padding changes no rounding."""
        sums = self.node("CumSum", self.node("Mul", values, "mask"), self.constant(np.int64(1)))
        return self.slice(sums, -1, 2**31)

    def project(self, vectors: str) -> str:
        return self.linear(self.standardise(vectors, WIDTH), "encoder.project")

    def conv_encoder(self, hidden: str, width: int, dilations: Sequence[int], informed: int = 1) -> str:
        """It reads the input `mask`, which is 1 at each piece and 0 in the padding."""
        kept = self.node("Cast", "mask", to=onnx_bytes.BOOL)
        for index, step in enumerate(dilations):
            if index == len(dilations) - informed:
                summary = self.standardise(self.masked_max(hidden), width)
                hidden = self.node("Add", hidden, self.linear(summary, "encoder.summary"))
            here = self.node("Where", kept, self.standardise(hidden, width), self._zero)
            padded = self.node("Pad", here, self.integers(0, step, 0, 0, step, 0), self._zero)
            before, after = self.slice(padded, 0, -2 * step), self.slice(padded, 2 * step, 2**31)
            windows = self.node("Concat", before, here, after, axis=2)
            change = self.node("Relu", self.linear(windows, f"encoder.layers.{index}"))
            hidden = self.node("Add", hidden, change)
        return hidden

    def transformer_encoder(self, vectors: str, layers: int) -> str:
        length = self.node("Shape", vectors, start=1, end=2)
        positions = self.node(
            "Slice", self.stored("encoder.position_vectors.weight"), self.integers(0), length
        )
        hidden = self._add_and_normalise(vectors, positions, "encoder.embedded")
        for index in range(layers):
            name = f"encoder.layers.{index}"
            attended = self._attend(self.dynamic_linear(hidden, f"{name}.attend"))
            mixed = self.dynamic_linear(attended, f"{name}.mix")
            hidden = self._add_and_normalise(hidden, mixed, f"{name}.mixed")
            wide = self.node("Gelu", self.levelled_linear(hidden, f"{name}.widen"), domain=_MICROSOFT)
            narrow = self.levelled_linear(wide, f"{name}.narrow")
            hidden = self._add_and_normalise(hidden, narrow, f"{name}.narrowed")
        return hidden

    def session(self, outputs: Sequence[str], threads: int) -> onnxruntime.InferenceSession:
        opsets = {"": 20, _MICROSOFT: 1}
        model = onnx_bytes.model(self._nodes, self._constants, ("vectors", "mask"), outputs, opsets)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def _matrix(self, name: str) -> tuple[str, str, str]:
        matrix, scale = self._weights.quantised(f"{name}.weight")
        bias = self.stored(f"{name}.bias") if f"{name}.bias" in self._weights.arrays else ""
        return self.constant(matrix.T), self.constant(scale), bias

    def _attend(self, packed: str) -> str:
        query, key, value = (self.slice(packed, at, at + WIDTH, axis=2) for at in (0, WIDTH, 2 * WIDTH))
        return self.node("MultiHeadAttention", query, key, value, num_heads=HEADS, domain=_MICROSOFT)

    def _add_and_normalise(self, left: str, right: str, name: str) -> str:
        scale, bias = self.stored(f"{name}.weight"), self.stored(f"{name}.bias")
        return self.node("LayerNormalization", self.node("Add", left, right), scale, bias, epsilon=1e-12)


def padded_groups(rows: Sequence[Sized], most_pieces: int) -> Iterator[tuple[list[int], NDArray[np.bool_]]]:
    """Indices of rows of about one length, few enough to stay in the processor's cache, and their mask."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    order = (-lengths).argsort(kind="stable")
    start = 0
    while start < len(rows):
        longest = lengths.item(order[start])
        group = order[start : start + max(1, most_pieces // longest)]
        yield group.tolist(), np.arange(longest) < lengths[group, None]
        start += len(group)
