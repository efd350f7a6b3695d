"""From a tagger's logits for one window to mentions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..networks.weights import Floats, sigmoid
from ..records import STATUSES, Status
from .outputs import BEGINS, CLASSES, HOLDS_REPORT, OUTSIDE, REPORTED
from .windows import Window

# A word is in a mention above the first chance. One that is no report is kept only above the second.
_IN_MENTION, _WORTH_KEEPING = 0.25, 0.5
_BREAKS = ",;.!?\n"
_LINKS = frozenset(("and", "or", "but", "the", "a", "an", "of", "my", "in", "to", "with", "on", "is"))


class Mention(NamedTuple):
    start: int
    end: int
    score: float
    """The chance that this is a report."""
    otherwise: Status | None
    """Its status if it is no report; None if it is then hardly a mention at all."""


def mentions_in(text: str, window: Window, logits: Floats) -> list[Mention]:
    words = logits[window.firsts]
    chances = np.exp(words[:, :CLASSES] - words[:, :CLASSES].max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    inside = np.flatnonzero(chances[:, OUTSIDE] < 1 - _IN_MENTION).tolist()
    if not inside:
        return []
    holds_report = float(sigmoid(logits[0, HOLDS_REPORT]))
    mentions = []
    for first, last in _runs(text, window, inside, words[:, BEGINS].tolist()):
        best = chances[first : last + 1].max(axis=0).tolist()
        # Two opinions, the word's and the window's, make fewer false reports than either alone.
        score = (best[REPORTED] ** 2 * holds_report) ** (1 / 3)
        otherwise = STATUSES[max(range(REPORTED + 1, CLASSES), key=best.__getitem__) - 1]
        solid = chances[first : last + 1, OUTSIDE].min() < 1 - _WORTH_KEEPING
        mentions.append(Mention(window.starts[first], window.ends[last], score, otherwise if solid else None))
    return mentions


def _runs(text: str, window: Window, inside: list[int], begins: list[float]) -> Iterator[tuple[int, int]]:
    """The first and last word of each mention. A comma ends one, which splits lists into their items."""

    def word(index: int) -> str:
        return text[window.starts[index] : window.ends[index]].lower()

    def joined(index: int) -> bool:  # to the word before, as the parts of "can't" and "20lbs" are
        return (
            0 < index < len(window.starts)
            and window.starts[index] == window.ends[index - 1]
            and (word(index)[0] not in _BREAKS and word(index - 1)[0] not in _BREAKS)
            and all(word(at).isalnum() or word(at) in "'’" for at in (index - 1, index))
        )

    runs: list[list[int]] = []
    for index in inside:
        if word(index)[0] in _BREAKS and not text[window.ends[index] : window.ends[index] + 1].isdigit():
            continue
        if runs and runs[-1][-1] == index - 1 and (begins[index] < 0 or joined(index)):
            runs[-1].append(index)
        else:
            runs.append([index])
    done = -1
    for run in runs:
        run = [
            index for index in run if word(index)[0].isalnum() and word(index) not in _LINKS and index > done
        ]
        if run:
            first, done = run[0], run[-1]
            while joined(first) and word(first - 1).isalnum() | joined(first - 1):
                first -= 1
            while joined(done + 1) and word(done + 1).isalnum() | joined(done + 2):
                done += 1
            yield first, done
