"""Builds the difficulty model from a folder of corpora. Needs the `train` extra."""

from .build import train_difficulty

__all__ = ["train_difficulty"]
