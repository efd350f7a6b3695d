"""Coding lay phrases to SIDER's preferred terms."""

from typing import TYPE_CHECKING

from ...config.exports import lazy_exports

if TYPE_CHECKING:
    from .concepts import Concepts
    from .normaliser import Normaliser
    from .stage import NormaliserStage
else:
    # Looking a concept up should not load ONNX Runtime.
    __getattr__ = lazy_exports(
        __name__, {".concepts": ["Concepts"], ".normaliser": ["Normaliser"], ".stage": ["NormaliserStage"]}
    )

__all__ = ["Concepts", "Normaliser", "NormaliserStage"]
