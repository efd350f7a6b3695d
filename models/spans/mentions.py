"""From the logits of a batch's words to mentions, in arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..networks.pieces import Ids, Pieces
from ..networks.weights import Floats, sigmoid
from ..records import STATUSES, Status
from .outputs import BEGINS, BLAME, CLASSES, HOLDS_REPORT, OUTSIDE, REPORTED
from .tagger import Reading
from .words import Words

# A word is in a mention above the first chance. One that is no report is kept only above the second.
_IN_MENTION, _WORTH_KEEPING = 0.3, 0.5
_MOST_BETWEEN = 4
# The kinds of word. Only the first can begin or end a mention, and only the last parts one for certain.
_CONTENT, _LINK, _APOSTROPHE, _HYPHEN, _LISTING, _BREAK = range(6)
_KINDS = {
    _LINK: "the a an of my his her in to on is",
    _APOSTROPHE: "'",
    _HYPHEN: "-",
    _LISTING: "and /",
    _BREAK: "or but",
}


class Mention(NamedTuple):
    post: int
    start: int
    end: int
    score: float
    """The chance that this is a report."""
    otherwise: Status | None
    """Its status if it is no report; None if it is then hardly a mention at all."""
    blame: list[float]
    """The chances that it is blamed on the product, on the drug named before it, and on the one after."""


class MentionDecoder:
    def __init__(self, pieces: Pieces) -> None:
        self._kinds = np.array([_CONTENT if name[0].isalnum() else _BREAK for name in pieces.ids], np.int8)
        for kind, names in _KINDS.items():
            self._kinds[[pieces.ids[name] for name in names.split()]] = kind

    def __call__(self, reading: Reading) -> list[Mention]:
        words, logits = reading.words, reading.logits
        kinds = self._kinds[words.ids[words.firsts[:-1]]]
        chances = np.exp(logits[:, :CLASSES] - logits[:, OUTSIDE, None].clip(-30, 30))
        chances /= chances.sum(axis=1, keepdims=True)
        inside = np.flatnonzero((chances[:, OUTSIDE] < 1 - _IN_MENTION) & (kinds == _CONTENT))
        if not len(inside):
            return []
        wholes = (~_glued(words, kinds)).cumsum()
        runs = np.flatnonzero(np.concatenate(([True], ~_continues(reading, kinds, wholes, inside))))
        first = wholes.searchsorted(wholes[inside[runs]])
        last = wholes.searchsorted(wholes[np.maximum.reduceat(inside, runs)], "right") - 1
        best: Floats = np.maximum.reduceat(chances[inside], runs)
        # Two opinions, the word's and the window's, make fewer false reports than either alone.
        scores = np.cbrt(best[:, REPORTED] ** 2 * sigmoid(logits[first, HOLDS_REPORT]))
        solid = np.minimum.reduceat(chances[inside, OUTSIDE], runs) < 1 - _WORTH_KEEPING
        others = np.where(solid, best[:, REPORTED + 1 :].argmax(axis=1) + 1, 0)
        blames = sigmoid(np.maximum.reduceat(logits[inside, BLAME], runs))
        columns = (words.posts[first], words.starts[first], words.ends[last], scores, others, blames)
        return [
            Mention(post, start, end, score, STATUSES[other] if other else None, blame)
            for post, start, end, score, other, blame in zip(*(c.tolist() for c in columns), strict=True)
        ]


def _glued(words: Words, kinds: NDArray[np.int8]) -> NDArray[np.bool_]:
    """Whether each word is the rest of the one before, as in "can't" and "20lbs"."""
    touching = (words.starts[1:] == words.ends[:-1]) & (words.posts[1:] == words.posts[:-1])
    letters = kinds <= _LINK
    inner = touching & letters[:-1] & letters[1:]
    around = touching[:-1] & touching[1:] & letters[:-2] & (kinds[1:-1] == _APOSTROPHE) & letters[2:]
    inner[:-1] |= around
    inner[1:] |= around
    return np.concatenate(([False], inner))


def _continues(reading: Reading, kinds: NDArray[np.int8], wholes: Ids, inside: Ids) -> NDArray[np.bool_]:
    """Whether each of these words goes on the mention of the one before. A comma splits a list into items."""
    left, right = inside[:-1], inside[1:]
    breaks, listings = ((kinds == _BREAK) | (kinds == _CONTENT)).cumsum(), (kinds == _LISTING).cumsum()
    linked = (breaks[right - 1] == breaks[left]) & (right - left <= _MOST_BETWEEN + 1)
    linked &= reading.words.posts[left] == reading.words.posts[right]
    # "lips and tongue swelled" is one, "rash and fever" are two
    limit = np.where(listings[right] > listings[left], -1, 0.5)
    continues: NDArray[np.bool_] = linked & (reading.logits[right, BEGINS] < limit) | (
        wholes[left] == wholes[right]
    )
    return continues
