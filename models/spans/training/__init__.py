"""All that only the span model's training needs."""

from .build import train_spans

__all__ = ["train_spans"]
