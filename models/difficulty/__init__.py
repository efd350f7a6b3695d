"""Finds the words that a lay reader will not understand."""

from .stage import DifficultyStage

__all__ = ["DifficultyStage"]
