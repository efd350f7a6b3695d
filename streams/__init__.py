"""What moves posts: sources, archives, the stages, both runners and the metric catalogue."""

from typing import TYPE_CHECKING

from ..config.exports import lazy_exports

if TYPE_CHECKING:
    from .annotator import Annotation, Annotator
else:
    __getattr__ = lazy_exports(__name__, {".annotator": ["Annotation", "Annotator"]})

__all__ = ["Annotation", "Annotator"]
