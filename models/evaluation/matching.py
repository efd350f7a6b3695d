"""Pairing the reactions found in a post with its gold ones."""

from collections.abc import Callable, Sequence

from ..corpora.labelled import Gold
from ..records import Reaction

Agrees = Callable[[Gold, Reaction], bool]


def overlaps(gold: Gold, found: Reaction) -> bool:
    return any(start < found.end and found.start < end for start, end in gold.ranges)


def same_span(gold: Gold, found: Reaction) -> bool:
    return gold.ranges == [(found.start, found.end)]


def same_concept(gold: Gold, found: Reaction) -> bool:
    return found.concept_id in gold.acceptable


def both(first: Agrees, second: Agrees) -> Agrees:
    return lambda gold, found: first(gold, found) and second(gold, found)


def pair(golds: Sequence[Gold], found: Sequence[Reaction], agrees: Agrees) -> list[tuple[Gold, Reaction]]:
    """As many pairs as possible, with no gold span and no found one in two of them."""
    partners: dict[int, int] = {}

    def place(gold: int, tried: set[int]) -> bool:
        for index, reaction in enumerate(found):
            if index not in tried and agrees(golds[gold], reaction):
                tried.add(index)
                if index not in partners or place(partners[index], tried):
                    partners[index] = gold
                    return True
        return False

    for gold in range(len(golds)):
        place(gold, set())
    return [(golds[gold], found[index]) for index, gold in sorted(partners.items())]
