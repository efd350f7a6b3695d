"""Keeps, for a while, the two answers whose cost grows with the database: summaries and all-drug trends."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

SLOW_S = 0.15
KEPT_S = 300
_MOST_KEPT = 256


class Kept:
    """A quick answer is never kept, so a small database is always up to date."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._answers: dict[Hashable, tuple[float, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Callers share the answer, so they must not change it."""
        with self._lock:
            started = self._clock()
            self._answers = {k: kept for k, kept in self._answers.items() if started - kept[0] < KEPT_S}
            if key in self._answers:
                answer: T = self._answers[key][1]
                return answer
        answer = compute()
        with self._lock:
            if self._clock() - started >= SLOW_S and len(self._answers) < _MOST_KEPT:
                self._answers[key] = started, answer
        return answer
