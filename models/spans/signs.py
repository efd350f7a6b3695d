"""From the logits of a batch's words to evidence of seriousness and situations, and to details."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..networks.weights import Floats, sigmoid
from ..records import Detail, Document, Evidence
from .outputs import DETAILS, SIGN, SIGN_NAMES
from .tagger import Reading

_LEAST_EVIDENCE = 0.1
_SHOULDER = 0.35  # a neighbour with this share of the highest word's chance belongs to its span
_LONGEST_SIDE = 8
_SAME_WORDS = ("dose", "onset")
_EXCLUSIVE = ("sex", "outcome")
_NUMBER = re.compile(r"\d{1,3}")


class SignDecoder:
    def __init__(self, lines: Mapping[str, float]) -> None:
        self._lines = _logit(np.array([lines.get(name, 0.5) for name in SIGN_NAMES], np.float32))
        least = [0.5 if name in DETAILS else _LEAST_EVIDENCE for name in SIGN_NAMES]
        self._floors = self._lines + _logit(np.array(least, np.float32))
        self._floors[0] = _logit(np.float32(lines.get("possibly_serious", _LEAST_EVIDENCE)))

    def __call__(self, documents: Sequence[Document], reading: Reading) -> None:
        """Replace each document's `evidence` and `details`."""
        words, logits = reading.words, reading.logits[:, SIGN]
        for document in documents:
            document.evidence, document.details = [], []
        rows, columns = np.nonzero(logits >= self._floors)
        scores = sigmoid(logits[rows, columns] - self._lines[columns])
        order = (-scores).argsort(kind="stable")
        taken: dict[tuple[int, int], list[range]] = {}
        found = (array[order].tolist() for array in (words.posts[rows], rows, columns, scores))
        for post, row, column, score in zip(*found, strict=True):
            name, spans = SIGN_NAMES[column], taken.setdefault((post, column), [])
            if spans and (name != "dose" or any(row in span for span in spans)):
                continue  # a post may give several doses, and one of anything else is enough
            span = _around(logits[:, column], row, words.bounds[post], words.bounds[post + 1])
            if not any(span.start < other.stop and other.start < span.stop for other in spans):
                spans.append(span)
                _add(documents[post], name, words.starts.item(span[0]), words.ends.item(span[-1]), score)
        for document in documents:
            document.details.sort(key=lambda detail: detail.start)


def _around(logits: Floats, row: int, first: int, last: int) -> range:
    low = max(first, row - _LONGEST_SIDE)
    chances = sigmoid(logits[low : min(last, row + _LONGEST_SIDE + 1)]).tolist()
    start = end = row - low
    least = chances[start] * _SHOULDER
    while start and chances[start - 1] >= least:
        start -= 1
    while end + 1 < len(chances) and chances[end + 1] >= least:
        end += 1
    return range(low + start, low + end + 1)


def _add(document: Document, name: Any, start: int, end: int, score: float) -> None:
    """The surest comes first, so a detail that contradicts an earlier one is dropped."""
    if name not in DETAILS:
        document.evidence.append(Evidence(name, start, end, round(score, 3)))
        return
    kind, text = DETAILS[name], document.post.text[start:end]
    rivals = {detail.value for detail in document.details if detail.kind == kind}
    if (rivals and kind in _EXCLUSIVE) or {"stopped", "continued"} <= {*rivals, name}:
        return
    if kind == "age":
        value = number[0] if (number := _NUMBER.search(text)) else text
    else:
        value = text if kind in _SAME_WORDS else "recurred" if kind == "rechallenge" else name
    document.details.append(Detail(kind, start, end, text, value, round(score, 3)))


def _logit(chances: Any) -> Floats:
    logits: Floats = np.log(chances / (1 - chances))
    return logits
