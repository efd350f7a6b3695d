"""The drug finder: medicines in a text, each under one generic name."""

from .finder import DrugFinder

__all__ = ["DrugFinder"]
