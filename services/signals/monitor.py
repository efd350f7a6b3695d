"""Runs detection and the webhook beside whatever is storing posts."""

import logging
import threading
import time
from datetime import UTC, datetime
from typing import Self

from ...config import UserError
from ...streams import metrics
from ..store import Store
from .job import adopt_rules, detect, load_rules
from .webhook import Webhook

log = logging.getLogger(__name__)

INTERVAL_S = 2.0
_REST_FACTOR = 10  # it rests this many times as long as a pass took, which leaves the time to the posts
_LONGEST_REST_S = 60.0
_LAST_WAITS_S = (0.6, 1.1, 2.1)


class Monitor:
    """Detects and notifies when the block ends, and every few seconds meanwhile if `live`.

    Raises UserError at once for bad groups or a bad webhook address. Several may share a database.
    """

    def __init__(self, store: Store, *, live: bool = True) -> None:
        self._store = store
        self._rules = load_rules(store)
        url = store.settings.webhook_url
        self._webhook = url and Webhook(store, url.get_secret_value())
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="detection", daemon=True) if live else None

    def __enter__(self) -> Self:
        adopt_rules(self._store, self._rules)
        if self._thread:
            self._thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stop.set()
        if kind is not None:  # the changed days stay queued for the next run, or for `alerts`
            return
        if self._thread:
            self._thread.join()
        unsent = self._pass()
        for wait_s in _LAST_WAITS_S:
            if unsent:
                time.sleep(wait_s)
                unsent = self._notify()
        if unsent:
            log.warning("alerts that the webhook has not taken: %d; the next run tries again", unsent)

    def _pass(self) -> int:
        detect(self._store)
        return self._notify()

    def _notify(self) -> int:
        return self._webhook.send_due(datetime.now(UTC)) if self._webhook else 0

    def _watch(self) -> None:
        rest_s = INTERVAL_S
        while not self._stop.wait(rest_s):
            started = time.monotonic()
            try:
                self._pass()
            except Exception as error:  # posts must keep flowing, and the next pass starts afresh
                metrics.DETECTION_FAILURES.inc()
                cause = error if isinstance(error, UserError) else type(error).__name__
                log.warning("detection failed, and will be tried again: %s", cause)
            rest_s = min(max(INTERVAL_S, _REST_FACTOR * (time.monotonic() - started)), _LONGEST_REST_S)
