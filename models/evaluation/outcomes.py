"""What became of a labelled post, and the counts that a measure makes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..corpora.labelled import LabelledPost
from ..records import Document, Reaction
from .matching import overlaps


@dataclass
class Outcome:
    """A labelled post, and what became of it."""

    gold: LabelledPost
    read: bool
    """False for a post that was filtered, skipped or dead-lettered."""
    mentions: list[Reaction]
    document: Document | None = None

    @cached_property
    def reported(self) -> list[Reaction]:
        """Without those that stand only on a span which the labels leave unjudged."""
        return [
            found
            for found in self.mentions
            if found.status == "reported"
            if not any(start < found.end and found.start < end for start, end in self.gold.unjudged)
            or any(overlaps(gold, found) for gold in self.gold.reported)
        ]


Counts = tuple[int, int, int, int]  # found and right, found, gold and found, gold
Measure = Callable[[Outcome], Counts]
