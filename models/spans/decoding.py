"""From a tagger's logits for one window to mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..networks.weights import Floats, sigmoid
from ..records import STATUSES, Status
from .outputs import BEGINS, CLASSES, HOLDS_REPORT, OUTSIDE, REPORTED
from .windows import Window

# A word is in a mention above the first chance. One that is no report is kept only above the second.
_IN_MENTION, _WORTH_KEEPING = 0.25, 0.5
_LINKS = frozenset(("and", "or", "but", "the", "a", "an", "of", "my", "his", "her", "in", "to", "on", "is"))
_LINKING = re.compile(r"(?:[ '’-]|(?<=\d)[.,](?=\d)|\b(?:the|an?|of|my|his|her|in|to|on|is)\b){0,8}", re.I)
_LISTING = re.compile(r" ?(?:and|/) ?(?:my )?", re.I)
_GLUED = re.compile(r"(?<=[^\W_])['’]?[^\W_]|(?<=[^\W_]['’])[^\W_]")


class Mention(NamedTuple):
    start: int
    end: int
    score: float
    """The chance that this is a report."""
    otherwise: Status | None
    """Its status if it is no report; None if it is then hardly a mention at all."""


class _Words:
    """A window's words, in lower case."""

    def __init__(self, text: str, window: Window) -> None:
        self._text, self._starts, self._ends = text, window.starts, window.ends

    def __getitem__(self, index: int) -> str:
        return self._text[self._starts[index] : self._ends[index]].lower()

    def glued(self, index: int) -> bool:
        """Whether a word is the rest of the one before, as in "can't" and "20lbs"."""
        if not 0 < index < len(self._starts) or self._starts[index] != self._ends[index - 1]:
            return False
        return bool(_GLUED.match(self._text, self._starts[index]))

    def continues(self, left: int, right: int, begins: float) -> bool:
        """Whether a word, with this logit of beginning a mention, goes on the one that reached `left`."""
        between = self._text[self._ends[left] : self._starts[right]]
        if _LISTING.fullmatch(between):  # "lips and tongue swelled" is one, "rash and fever" are two
            return begins < -1
        linked = _LINKING.fullmatch(self._text, self._ends[left], self._starts[right])
        return bool(linked) and (begins < 1 or self.glued(right))


def mentions_in(text: str, window: Window, logits: Floats) -> list[Mention]:
    words = logits[window.firsts]
    chances = np.exp(words[:, :CLASSES] - words[:, :CLASSES].max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    inside = np.flatnonzero(chances[:, OUTSIDE] < 1 - _IN_MENTION).tolist()
    if not inside:
        return []
    holds_report = float(sigmoid(logits[0, HOLDS_REPORT]))
    mentions = []
    for first, last in _runs(_Words(text, window), inside, words[:, BEGINS].tolist()):
        best = chances[first : last + 1].max(axis=0).tolist()
        # Two opinions, the word's and the window's, make fewer false reports than either alone.
        score = (best[REPORTED] ** 2 * holds_report) ** (1 / 3)
        otherwise = STATUSES[max(range(REPORTED + 1, CLASSES), key=best.__getitem__) - 1]
        solid = chances[first : last + 1, OUTSIDE].min() < 1 - _WORTH_KEEPING
        mentions.append(Mention(window.starts[first], window.ends[last], score, otherwise if solid else None))
    return mentions


def _runs(words: _Words, inside: list[int], begins: list[float]) -> Iterator[tuple[int, int]]:
    """The first and last word of each mention. A comma ends one, which splits lists into their items."""
    runs: list[list[int]] = []
    for index in inside:
        if not words[index][0].isalnum() or words[index] in _LINKS:
            continue
        if runs and words.continues(runs[-1][-1], index, begins[index]):
            runs[-1].append(index)
        else:
            runs.append([index])
    done = -1
    for run in runs:
        if run[-1] > done:
            first = max(run[0], done + 1)
            done = run[-1]
            while words.glued(first):
                first -= 1
            while words.glued(done + 1):
                done += 1
            yield first, done
