"""Patient summaries. One counts every post about its drug, so a slow one is kept for a while."""

import threading
import time
from collections.abc import Callable
from datetime import date

from ..store import Store
from ..summaries import Summary, summarise

SLOW_S = 0.15
KEPT_S = 300
_MOST_KEPT = 256


class Summaries:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._clock = clock
        self._kept: dict[tuple[object, ...], tuple[float, Summary]] = {}
        self._lock = threading.Lock()

    def get(self, drug: str, since: date | None, until: date | None, dataset: str | None) -> Summary:
        key = drug, since, until, dataset
        with self._lock:
            started = self._clock()
            self._kept = {k: kept for k, kept in self._kept.items() if started - kept[0] < KEPT_S}
            if key in self._kept:
                return self._kept[key][1]
        summary = summarise(self._store, drug, since=since, until=until, dataset=dataset)
        with self._lock:
            if self._clock() - started >= SLOW_S and len(self._kept) < _MOST_KEPT:
                self._kept[key] = started, summary
        return summary
