"""All that only the normaliser's training needs."""

from .build import train_normaliser

__all__ = ["train_normaliser"]
