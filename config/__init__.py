"""Typed settings and the editable defaults."""

from typing import TYPE_CHECKING

from .errors import UserError
from .exports import lazy_exports

if TYPE_CHECKING:
    from .settings import Settings, load_settings
else:
    __getattr__ = lazy_exports(__name__, {".settings": ["Settings", "load_settings"]})

__all__ = ["Settings", "UserError", "load_settings"]
