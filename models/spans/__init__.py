"""Finding mentions of symptoms in posts, and deciding which are reports of a side effect."""

from .stage import SpanStage

__all__ = ["SpanStage"]
