"""Opens a source by name, for the embedded runner and for the Kafka collector alike."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain

from ...config import Settings, UserError
from ..archives.dates import platform_time
from ..events import Event
from .base import Clock, Cursor, Source
from .following import Backoff, Stop, follow

SOURCE_NAMES = ("bluesky", "x", "mastodon")

_AGO = re.compile(r"(\d{1,4}) ?([hdw])[a-z]*")
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def _now() -> datetime:
    return datetime.now(UTC)


def open_source(
    name: str,
    settings: Settings,
    cursor: str | None,
    stop: Stop,
    *,
    since: str | None = None,
    clock: Clock = _now,
) -> Iterator[Event]:
    """A source's events from `cursor` on, which is that of the last Position made durable.

    `since`, a date or an age such as `30d`, first backfills the watchlist from Bluesky's search.
    Unusable settings raise UserError here, before any connection. Iterating blocks, waits out every outage,
    and raises UserError for bad credentials. It ends when `stop` is set or X's budget is spent.
    """
    source = _source(name, settings, clock)
    state = Cursor.decode(cursor, clock())
    live = follow(source, state, Backoff(settings.source_retry_s), stop, clock)
    if since is None:
        return live
    if name != "bluesky":
        raise UserError(f"--since works only with bluesky; for {name}, replay an archive")
    from .bluesky_search import Search

    search = Search(settings, Backoff(settings.source_retry_s), stop)
    state.reached = state.reached or clock()  # the stream then covers the time that the search takes
    return chain(search.posts(_start(since, clock())), live)


def _source(name: str, settings: Settings, clock: Clock) -> Source:
    """Import no other source's library."""
    if name == "bluesky":
        from .bluesky import Jetstream

        return Jetstream(settings)
    if name == "x":
        from .x import FilteredStream

        return FilteredStream(settings, clock)
    if name == "mastodon":
        from .mastodon import Mastodon

        return Mastodon(settings, clock)
    raise UserError(f"there is no source {name!r}; choose from {', '.join(SOURCE_NAMES)}")


def _start(since: str, now: datetime) -> datetime:
    ago = _AGO.fullmatch(since.strip().lower())
    start = now - int(ago[1]) * _UNITS[ago[2]] if ago else platform_time(since)
    if start is None or start >= now:
        fault = "is not in the past" if start else "cannot be read"
        raise UserError(f"--since {since!r} {fault}; give a date such as 2026-03-01, or an age such as 30d")
    return start
