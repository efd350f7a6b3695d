"""The features of a run of words in its sentence."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .chunker import Chunker, Span
from .features import Words
from .forest import Floats
from .languages import Token

EASY, HARD = 0.02, 0.98
"""The scores of words that are listed as one or the other."""
PLAIN_GROUP = 0
"""The column which says that every word of the span's group is a familiar one."""
HARDEST_WORD = 2
"""The column with the highest score, out of context, among the span's words."""

_MARGIN = 4
# The first letters of a part of speech, in Penn's names and in Lexique's
_KINDS = {"NN": 1, "NO": 1, "PR": 2, "JJ": 3, "AD": 3, "VB": 4, "VE": 4, "RB": 5}
_MARKS = {"-": -2, "/": -2, "(": -3, ")": -4}


class Sentence:
    """What stays the same about a sentence, whichever model scores its words."""

    def __init__(self, tokens: list[Token], words: Words, chunker: Chunker) -> None:
        self.tokens = tokens
        self.groups = chunker.groups(tokens)
        self._group_of = {index: group for group in self.groups for index in range(*group)}
        self._is_word = [token.is_word for token in tokens]
        self._features = [words.features(token.key) for token in tokens]
        self._kinds = [0] * _MARGIN + [_KINDS.get(chunker.part(token)[:2], 0) for token in tokens] + [0]

    def rows(self, spans: Iterable[Span], scores: Mapping[str, float]) -> Floats:
        """A row for each span, given each word's score out of context."""
        own = [
            scores[token.key] if is_word else _MARKS.get(token.key, -1)
            for token, is_word in zip(self.tokens, self._is_word, strict=True)
        ]
        padded = [-1.0] * _MARGIN + own + [-1.0] * _MARGIN
        level = sum(max(score, 0) for score in own) / len(own)
        familiar = [score <= EASY or word.basic for score, word in zip(own, self._features, strict=True)]
        plain = {group for group in self.groups if all(familiar[slice(*group)])}
        rows = [[self._group_of.get(span[0]) in plain, level, *self._row(*span, padded)] for span in spans]
        return np.array(rows, np.float32)

    def _row(self, first: int, last: int, padded: Sequence[float]) -> list[float]:
        start, end = first + _MARGIN, last + _MARGIN
        inside = [max(score, 0) for score in padded[start:end]]
        opens, closes = self._group_of.get(first, (first, last))
        # The words of its own group, on each side
        left = max(padded[max(opens + _MARGIN, start - _MARGIN) : start], default=-1)
        right = max(padded[end : min(closes + _MARGIN, end + _MARGIN)], default=-1)
        rarest = min(self._features[first:last], key=lambda word: word.general)
        text = self.tokens[first].text
        return [
            *(max(inside), min(inside), sum(inside) / len(inside), inside[0], inside[-1]),
            *(left, right, max(inside) + max(left, right, 0), closes - last),
            *(padded[start - 2], padded[start - 1], padded[end], padded[end + 1]),
            min(padded[start - 1], padded[end]),
            *(self._kinds[start - 1], self._kinds[start], self._kinds[end]),
            *(rarest.general, rarest.root, rarest.medical_lean, rarest.function_word),
            *(last - first, self.tokens[last - 1].end - self.tokens[first].start),
            *(text.isupper(), text[0].isupper() and first > 0),
        ]
