"""Finds the words that a lay reader will not understand, in English and in French."""

from typing import TYPE_CHECKING

from ...config.exports import lazy_exports

if TYPE_CHECKING:
    from .detector import Detector, Group, Term
    from .stage import DifficultyStage
    from .terms import HardWords
else:
    __getattr__ = lazy_exports(
        __name__,
        {".detector": ["Detector", "Group", "Term"], ".stage": ["DifficultyStage"], ".terms": ["HardWords"]},
    )

__all__ = ["Detector", "DifficultyStage", "Group", "HardWords", "Term"]
