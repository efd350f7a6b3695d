"""One copy of a network's weights, as safetensors, for both ONNX Runtime and PyTorch.

A matrix is stored as int8 with a scale for each row, under `NAME` and `NAME.scale`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ...config import UserError
from ...config.files import write_whole
from ..bundle import version_of

Floats = NDArray[np.float32]
Description = TypeVar("Description", bound=msgspec.Struct)

# AVX2's 8-bit multiply adds pairs of products in 16 bits, which overflows with full-range weights.
MULTIPLY_RANGE = 63


@dataclass(frozen=True)
class Weights:
    arrays: dict[str, NDArray[Any]]
    version: str

    def quantised(self, name: str) -> tuple[NDArray[np.int8], Floats]:
        return self.arrays[name], self.arrays[f"{name}.scale"]

    def floats(self, name: str) -> Floats:
        array = self.arrays[name].astype(np.float32)
        scale = self.arrays.get(f"{name}.scale")
        return array if scale is None else array * scale[:, None]


def quantise(matrix: Floats, limit: int = MULTIPLY_RANGE) -> tuple[NDArray[np.int8], Floats]:
    scale = (np.maximum(np.abs(matrix).max(axis=1), 1e-8) / limit).astype(np.float32)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def save_weights(path: Path, arrays: Mapping[str, Floats], limit: int = MULTIPLY_RANGE) -> None:
    stored: dict[str, NDArray[Any]] = {}
    for name, array in arrays.items():
        if array.ndim == 2 and not name.endswith("vectors.weight"):  # small look-up tables stay exact
            stored[name], stored[f"{name}.scale"] = quantise(array, limit)
        else:
            stored[name] = array
    write_whole(path, save(stored))


def load_weights(path: Path) -> Weights:
    try:
        raw = path.read_bytes()
        return Weights(load(raw), version_of(raw))
    except (OSError, SafetensorError) as error:
        raise _damaged(path, error) from None


def load_description(folder: Path, kind: type[Description]) -> tuple[Description, bytes]:
    """A model's `model.json` (its sizes, labels and thresholds), parsed and as stored."""
    path = folder / "model.json"
    try:
        raw = path.read_bytes()
        return msgspec.json.decode(raw, type=kind), raw
    except (OSError, msgspec.DecodeError) as error:
        raise _damaged(path, error) from None


def save_description(folder: Path, description: msgspec.Struct) -> None:
    write_whole(folder / "model.json", msgspec.json.encode(description) + b"\n")


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = (np.tanh(logits / 2) + 1) / 2
    return chances


def _damaged(path: Path, error: Exception) -> UserError:
    return UserError(f"cannot load {path} ({error}); rebuild it with `sidestream train`, or reinstall")
