"""The few ONNX messages that `graph` needs, in protobuf's wire format.

The `onnx` package would do this, but importing it takes longer than loading every model. The numbers
are the fields of onnx.proto, which never change; ONNX Runtime checks the result when it loads it.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

FLOAT, BOOL = 1, 9
_ELEMENT_TYPES = {"float32": FLOAT, "uint8": 2, "int8": 3, "int64": 7}
_IR_VERSION = 9


def tensor(name: str, array: NDArray[Any]) -> bytes:
    sizes = ((1, size) for size in array.shape)
    return _message(*sizes, (2, _ELEMENT_TYPES[array.dtype.name]), (8, name), (9, array.tobytes()))


def node(
    kind: str, inputs: Sequence[str], outputs: Sequence[str], domain: str = "", **attributes: float
) -> bytes:
    settings = (
        _message((1, name), *(((3, value), (20, 2)) if isinstance(value, int) else ((2, value), (20, 1))))
        for name, value in attributes.items()
    )
    names = [(1, name) for name in inputs] + [(2, name) for name in outputs]
    return _message(*names, (4, kind), *((5, setting) for setting in settings), (7, domain))


def model(
    nodes: Sequence[bytes],
    constants: Sequence[bytes],
    sources: Sequence[str],
    results: Sequence[str],
    opsets: Mapping[str, int],
) -> bytes:
    """A graph from the float tensors `sources`, of any shape, to the float tensors `results`."""
    floats = (2, _message((1, _message((1, FLOAT)))))
    graph = _message(
        *((1, step) for step in nodes),
        (2, "sidestream"),
        *((5, constant) for constant in constants),
        *((11, _message((1, name), floats)) for name in sources),
        *((12, _message((1, name), floats)) for name in results),
    )
    versions = ((8, _message((1, domain), (2, version))) for domain, version in opsets.items())
    return _message((1, _IR_VERSION), (7, graph), *versions)


def _message(*fields: tuple[int, float | str | bytes]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(content)), content]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    low, high = number & 127, number >> 7
    return bytes([low | 128]) + _varint(high) if high else bytes([low])
