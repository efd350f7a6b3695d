"""The work that goes on beside the requests."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..signals.monitor import Monitor
from ..store import Store
from ..store.retention import RetentionJob

log = logging.getLogger(__name__)

_TICK_S = 1.0


@contextmanager
def upkeep(store: Store) -> Iterator[None]:
    """While the block runs, decisions reach the counts within seconds, and old text expires."""
    stop = threading.Event()

    def retain() -> None:
        job = RetentionJob(store)
        while not stop.wait(_TICK_S):
            try:
                job()
            except Exception as error:  # text must not outlive its time because one pass failed
                log.warning("retention failed, and will be tried again: %s", type(error).__name__)
                stop.wait(60)

    thread = threading.Thread(target=retain, name="retention", daemon=True)
    with Monitor(store):
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
