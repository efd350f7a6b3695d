"""Live sources. Each knows how to hold one connection; `following` makes an endless stream of that."""

from .opening import SOURCE_NAMES, open_source

__all__ = ["SOURCE_NAMES", "open_source"]
