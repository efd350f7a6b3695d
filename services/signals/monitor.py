"""Runs detection and notifications beside whatever is storing posts."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Self

from ...config import UserError
from ...streams import metrics
from ..notifications.notifier import Notifier
from ..store import Store
from .job import adopt_rules, detect, load_rules
from .watching import follow_watchlist

log = logging.getLogger(__name__)

INTERVAL_S = 2.0
_REST_FACTOR = 10  # it rests this many times as long as a pass took, which leaves the time to the posts
_LONGEST_REST_S = 60.0
_LAST_WAITS_S = (0.6, 1.1, 2.1)


class Monitor:
    """Detects and notifies when the block ends, and every few seconds meanwhile if `live`.

    Raises UserError at once for bad groups or recipients. Several may share a database.
    """

    def __init__(self, store: Store, *, live: bool = True) -> None:
        self._store = store
        self._rules = load_rules(store)
        self._notifier = Notifier(store)
        self._stop = threading.Event()
        # Each has a thread, so that a slow mail server holds up no alert, and failing detection no message.
        jobs = {"detection": partial(detect, store), "notification": self._notify} if live else {}
        self._threads = [
            threading.Thread(target=self._repeat, args=job, name=job[0], daemon=True) for job in jobs.items()
        ]

    def __enter__(self) -> Self:
        adopt_rules(self._store, self._rules)
        follow_watchlist(self._store, even_if_missing=True)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stop.set()
        if kind is not None:  # the changed posts stay queued for the next run, or for `alerts`
            return
        for thread in self._threads:
            thread.join()
        detect(self._store)
        unsent = self._notify()
        for wait_s in _LAST_WAITS_S:
            if unsent:
                time.sleep(wait_s)
                unsent = self._notify()
        if unsent:
            log.warning("messages that have not been delivered: %d; the next run tries again", unsent)

    def _notify(self) -> int:
        return self._notifier.send_due(datetime.now(UTC))

    def _repeat(self, name: str, job: Callable[[], object]) -> None:
        rest_s = INTERVAL_S
        while not self._stop.wait(rest_s):
            started = time.monotonic()
            try:
                job()
            except Exception as error:  # posts must keep flowing, and the next pass starts afresh
                metrics.DETECTION_FAILURES.inc()
                cause = error if isinstance(error, UserError) else type(error).__name__
                log.warning("%s failed, and will be tried again: %s", name, cause)
            rest_s = min(max(INTERVAL_S, _REST_FACTOR * (time.monotonic() - started)), _LONGEST_REST_S)
