"""A text with plain single spaces, so that how it was spaced never changes how it is read."""

import re
from bisect import bisect_right

_ODD_SPACE = re.compile(r"[^\S\n]{2,}|[^\S\n ]")


class Spaced:
    """`text` has one space for each run of spaces, tabs or no-break spaces. Line breaks inside it stay.

    >>> spaced = Spaced("no   nausea")
    >>> spaced.text, spaced.original(3), spaced.tidied(5)
    ('no nausea', 5, 3)
    """

    def __init__(self, text: str) -> None:
        # Where each run ends in the original, and in `text`
        self._original, self._tidied = [0], [0]
        self.text = _ODD_SPACE.sub(self._collapse, text.rstrip())

    def original(self, offset: int) -> int:
        run = bisect_right(self._tidied, offset) - 1
        return offset + self._original[run] - self._tidied[run]

    def tidied(self, offset: int) -> int:
        run = bisect_right(self._original, offset) - 1
        return offset + self._tidied[run] - self._original[run]

    def _collapse(self, run: re.Match[str]) -> str:
        self._tidied.append(self.tidied(run.start()) + 1)
        self._original.append(run.end())
        return " "
