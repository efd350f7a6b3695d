"""Removes old text and keeps the counts."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from sqlalchemy import delete, select

from ...streams.messages import Batch
from ...streams.sink import Unavailable
from .database import Store
from .engines import lock_posts
from .erasure import expire_posts
from .hiding import drop_unmatched
from .tables import dead_letters, posts, tokens, tombstones
from .withheld import expire_withheld

log = logging.getLogger(__name__)

INTERVAL_S = 3600
_POSTS_A_TRANSACTION = 500


class Expired(Struct):
    posts: int = 0
    dead_letters: int = 0
    tombstones: int = 0


def expire(store: Store, now: datetime | None = None, *, budget_s: float | None = None) -> Expired:
    """Empty what was stored more than `retention_days` ago. Any number of processes may run it at once.

    With a `budget_s` it stops after about that long, and leaves the remaining posts for the next call.
    """
    now = now or datetime.now(UTC)
    started = time.monotonic()
    cutoff = now - timedelta(days=store.settings.retention_days)
    due = select(posts.c.key).where(~posts.c.expired, posts.c.stored_at < cutoff)
    expired = Expired()
    while budget_s is None or not expired.posts or time.monotonic() - started < budget_s:
        with store.read() as connection:
            keys = connection.scalars(due.limit(_POSTS_A_TRANSACTION)).all()
        if not keys:
            break
        with store.write() as connection:
            lock_posts(connection, keys)
            # An edit may have been stored since, which starts the post's time afresh.
            keys = connection.scalars(due.where(posts.c.key.in_(keys))).all()
            expire_posts(connection, keys)
        expired.posts += len(keys)

    # A tombstone that matched nothing is needed only while Kafka may still deliver its post.
    out_of_kafka = now - timedelta(days=store.settings.kafka_retention_days)
    unmatched = delete(tombstones).where(~tombstones.c.permanent, tombstones.c.stored_at < out_of_kafka)
    with store.write() as connection:
        letters = connection.execute(delete(dead_letters).where(dead_letters.c.stored_at < cutoff))
        expired.dead_letters = letters.rowcount
        expired.tombstones = connection.execute(unmatched).rowcount
        drop_unmatched(connection, out_of_kafka)
        connection.execute(delete(tokens).where(tokens.c.expires_at < now))
    expire_withheld(store, now)
    if expired.posts or expired.dead_letters:
        store.scrub()
    return expired


class RetentionJob:
    """Runs `expire` at its first call and then hourly, for a second at a time. It is a runner's hook."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._clock = clock
        self._due = clock()

    def __call__(self, batch: Batch | None = None, *, final: bool = False) -> None:
        if self._clock() < self._due:
            return
        try:
            expired = expire(self._store, budget_s=1.0)
        except Unavailable as error:
            log.warning("retention will be tried again: %s", error)
            self._due = self._clock() + 60
        else:
            backlog = expired.posts >= _POSTS_A_TRANSACTION
            self._due = self._clock() + (5 if backlog else INTERVAL_S)
