"""Keeps a source connected: back-off, the cursor, and a gap for every outage."""

import logging
import random
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Protocol

from msgspec.structs import replace

from ...config import UserError
from ...models import Post
from ..events import COLLECTOR_STOPPED, Event, Gap, Position
from .base import CLOCK_SKEW, WRONG_ADDRESS, Clock, Closed, Cursor, Outage, Reached, Source

log = logging.getLogger(__name__)

POSITION_EVERY = timedelta(seconds=1)
STEADY_AFTER = timedelta(minutes=1)
"""A connection that lasts this long resets the back-off. One that closes at once must not."""
RECOVERED_WITHIN = timedelta(minutes=1)
"""A source that resumes this near to its cursor has missed nothing."""
HELD_UP_AFTER = timedelta(minutes=1)
"""Heartbeats come several times in this. A longer pause that ends no connection was in our own reading."""
QUIET_AFTER = timedelta(minutes=5)
"""A connection with only heartbeats for this long is silent. `status` says so from ten minutes on."""
FIRST_POST_WITHIN = timedelta(seconds=20)
"""The same for a source that has never given a post."""
NO_POSTS = "connected, but no posts have come"
NOT_RUNNING = "the collector was not running"
HELD_UP = "the collector was held up, as by a database or broker that was away"

_LONGEST_WAIT = 320
_RATE_LIMITED_WAIT = 60


class Stop(Protocol):
    """A `threading.Event`, or a test's stand-in that does not really wait."""

    def is_set(self) -> bool: ...

    def wait(self, timeout: float) -> bool: ...


class Backoff:
    """Waits that double up to 320 times the first, with jitter. A rate limit waits as long as it is told."""

    def __init__(self, first_s: float, jitter: Callable[[float, float], float] = random.uniform) -> None:
        self._first_s = first_s
        self._jitter = jitter
        self._times = 1

    def reset(self) -> None:
        self._times = 1

    def after(self, outage: Outage) -> float:
        if outage.status in (420, 429) and outage.retry_after_s is None:
            self._times = max(self._times, _RATE_LIMITED_WAIT)
        wait_s = max(self._first_s * self._times * self._jitter(1, 1.25), outage.retry_after_s or 0)
        self._times = min(2 * self._times, _LONGEST_WAIT)
        return wait_s


def follow(source: Source, cursor: Cursor, backoff: Backoff, stop: Stop, clock: Clock) -> Iterator[Event]:
    """Yield a source's events until it is done or `stop` is set. Raises UserError if waiting cannot help."""
    progress = _Progress(source, cursor, clock)
    while not stop.is_set():
        began = clock()
        silence = _Silence(source, cursor)
        try:
            for item in source.connect(cursor):
                if isinstance(item, Reached):
                    yield from silence.check(now := clock())
                    yield from progress.reached(item.at, now)
                    if stop.is_set():
                        break
                elif isinstance(item, Closed):
                    silence.cause = item.reason
                else:
                    silence.broken |= isinstance(item, Post)
                    yield item
        except Outage as outage:
            yield from silence.end()
            if outage.status in WRONG_ADDRESS and not progress.alive_at:
                yield from progress.stopped(f"its address answered {outage}")
                raise UserError(f"{source.name} answered {outage}; check its URL in the settings") from None
            yield from progress.failed(str(outage))
            if progress.alive_at and progress.alive_at - began >= STEADY_AFTER:
                backoff.reset()
            wait_s = backoff.after(outage)
            log.warning("%s: %s; trying again in %.3g s", source.name, outage, wait_s)
            stop.wait(wait_s)
        except UserError as error:
            yield from silence.end()
            yield from progress.stopped(str(error))
            raise
        else:
            yield from silence.end()
            if silence.cause and not stop.is_set():
                yield from progress.stopped(silence.cause)
            yield from progress.position()
            return


class _Silence:
    """A connection that gives heartbeats and no post is a gap too, which grows until a post comes."""

    def __init__(self, source: Source, cursor: Cursor) -> None:
        self._source = source
        self._cursor = cursor
        self._since: datetime | None = None
        self._gap: Gap | None = None
        self.cause: str | None = None
        self.broken = False
        """A post has come since the last check."""

    def check(self, now: datetime) -> Iterator[Gap]:
        if self.broken:
            yield from self.end()
            self._since = self._cursor.heard = now
            self.broken, self.cause = False, None
            return
        self._since = self._since or now
        patience = QUIET_AFTER if self._cursor.heard else FIRST_POST_WITHIN
        if self.cause or now - self._since >= patience:
            reason = self.cause or NO_POSTS
            if not self._gap:
                log.warning("%s: %s", self._source.name, reason)
            elif now - self._gap.ended_at < POSITION_EVERY:
                return
            self._gap = Gap(source=self._source.name, started_at=self._since, ended_at=now, reason=reason)
            yield self._gap

    def end(self) -> Iterator[Gap]:
        gap, self._gap = self._gap, None
        if gap and self._source.filtered:  # there was nothing to send, so the time counts as seen
            yield replace(gap, ended_at=gap.started_at, reason="no post matched for a while; none was missed")


class _Progress:
    """A gap runs from the last time reached to the next. Until then it grows with each failed attempt."""

    def __init__(self, source: Source, cursor: Cursor, clock: Clock) -> None:
        self._source = source
        self._cursor = cursor
        self._clock = clock
        self._gap_from = cursor.reached
        self._saved_at: datetime | None = None
        self.alive_at: datetime | None = None

    def reached(self, at: datetime, now: datetime) -> Iterator[Event]:
        cursor, self.alive_at = self._cursor, now
        # Events that are sent again, or wrongly dated, never move the cursor.
        if at <= now + CLOCK_SKEW and (cursor.reached is None or at > cursor.reached):
            previous, cursor.reached = cursor.reached, at
            if self._gap_from:
                yield from self._close_gap(self._gap_from, at)
            elif previous and at - previous > HELD_UP_AFTER and not self._source.resumes:
                # The service drops a slow reader, which first gets its buffered messages as if they were new.
                yield self._gap(previous, at, HELD_UP)
        if self._saved_at is None or abs(now - self._saved_at) >= POSITION_EVERY:
            yield from self.position()

    def failed(self, reason: str) -> Iterator[Event]:
        cursor, now = self._cursor, self._clock()
        self._gap_from = self._gap_from or cursor.reached or now
        cursor.outage = cursor.outage or reason
        # While it lasts, people need what is wrong now. Once it is over, it keeps what began it.
        yield self._gap(self._gap_from, now, reason)
        yield from self.position()

    def stopped(self, reason: str) -> Iterator[Event]:
        """Whoever looks at the pages never sees the collector's last words, unless they are stored."""
        return self.failed(f"{reason}{COLLECTOR_STOPPED}")

    def position(self) -> Iterator[Position]:
        if at := self._cursor.heard:
            self._saved_at = self._clock()
            yield Position(source=self._source.name, at=at, cursor=self._cursor.encode())

    def _close_gap(self, start: datetime, end: datetime) -> Iterator[Gap]:
        reason, self._cursor.outage, self._gap_from = self._cursor.outage, None, None
        if not (self._source.resumes and end - start <= RECOVERED_WITHIN):
            yield self._gap(start, end, reason or NOT_RUNNING)
        elif reason:
            yield self._gap(start, end, f"{reason}; its posts were recovered")

    def _gap(self, start: datetime, end: datetime, reason: str) -> Gap:
        return Gap(source=self._source.name, started_at=start, ended_at=max(start, end), reason=reason)
