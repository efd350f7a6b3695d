"""What the CNN leaves in enough doubt to be worth MiniLM's time, which is thirty times its own."""

import numpy as np

from ..networks.pieces import Ids
from ..networks.weights import Floats, sigmoid
from ..records import TAGS
from .description import Description
from .gate import is_brief
from .outputs import HOLDS_REPORT, SERIOUS, SIGN, SIGN_NAMES
from .windows import Windows

_WATCHED = [SERIOUS, *(SIGN.start + SIGN_NAMES.index(tag) for tag in TAGS)]
# The pieces around a doubtful word. They settle it nearly as well as its whole window does.
_BEFORE, _PASSAGE = 40, 64


def in_doubt(logits: Floats, windows: Windows, description: Description, profile: str) -> dict[int, Ids]:
    """The pieces to read again, by window. Its heading and its last piece are always among them."""
    if profile == "accurate":
        return {at: np.arange(len(rows)) for at, rows in enumerate(windows.rows)}
    first_layout, thorough = description.layout == 1, profile != "fast"
    parts = {} if first_layout else _passages(logits, windows, description, thorough)
    low, high = description.doubt
    holds = sigmoid(logits[windows.heads, HOLDS_REPORT])
    for at in np.flatnonzero((low <= holds) & (holds <= high) & thorough).tolist():
        if first_layout or is_brief(windows.rows[at]):
            parts[at] = np.arange(len(windows.rows[at]))
    return parts


def _passages(logits: Floats, windows: Windows, description: Description, thorough: bool) -> dict[int, Ids]:
    """Around each window's word that may show seriousness or, failing that, a situation."""
    signs, firsts = logits[windows.places[:, None], _WATCHED], windows.places.searchsorted(windows.heads)
    highest = sigmoid(np.maximum.reduceat(signs, firsts))
    low, high = np.array([description.grave_doubt, *[description.situation_doubt] * len(TAGS)]).T
    doubtful = (low <= highest) & (highest <= high)
    passages = {}
    for at in np.flatnonzero(doubtful.any(axis=1)).tolist():
        rows, column = windows.rows[at], doubtful[at].argmax()
        if column == 0 or (thorough and not is_brief(rows)):
            own = slice(firsts[at], firsts[at] + windows.sizes[at])
            words = windows.places[own] - windows.heads[at]
            passages[at] = _around(words[signs[own, column].argmax()], words, len(rows) - 1)
    return passages


def _around(piece: int, words: Ids, last: int) -> Ids:
    """`words` are the pieces at which one begins."""
    wanted = min(piece - _BEFORE, last - _PASSAGE)
    start = words.item(max(int(words.searchsorted(wanted, "right")) - 1, 0))
    kept: Ids = np.r_[: words[0], start : min(max(wanted, start) + _PASSAGE, last), last]
    return kept
