"""Bluesky's Jetstream: every public post, with no key, and resumable for about a day and a half."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from ...config import Settings
from ...config.limits import MAX_RECORD_BYTES
from ..archives.dates import platform_time
from ..archives.platforms import bluesky
from ..archives.platforms.fields import Record
from ..events import Event
from .base import Cursor, Outage, Reached, checked_url, read_message, refused

REWIND = timedelta(seconds=5)
"""Jetstream's instances stamp an event at slightly different times."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Jetstream:
    name = bluesky.SOURCE
    resumes = True

    def __init__(self, settings: Settings) -> None:
        url = urlsplit(checked_url(settings.bluesky_url, "bluesky_url", ("wss", "ws")))
        self._url = url._replace(path=url.path or "/subscribe", query="").geturl()
        self._stall_s = settings.source_stall_s
        self._cursor_refused = False

    def connect(self, cursor: Cursor) -> Iterator[Event | Reached]:
        query: dict[str, object] = {"wantedCollections": bluesky.COLLECTION}
        if cursor.reached and not self._cursor_refused:
            query["cursor"] = (cursor.reached - REWIND - _EPOCH) // timedelta(microseconds=1)
        try:
            # The stream is never quiet, so silence shows a dead connection sooner than pings would.
            with connect(
                f"{self._url}?{urlencode(query)}",
                open_timeout=self._stall_s,
                close_timeout=min(1, self._stall_s),
                ping_interval=None,
                max_size=MAX_RECORD_BYTES,
            ) as socket:
                self._cursor_refused = False
                while True:
                    yield from _read(socket.recv(self._stall_s, decode=False))
        except InvalidStatus as error:
            status = error.response.status_code
            if status == 400 and "cursor" in query:
                self._cursor_refused = True
                raise Outage("the cursor was refused") from None
            headers = {name.lower(): value for name, value in error.response.headers.raw_items()}
            raise refused("Jetstream", status, headers, "try another in SIDESTREAM_BLUESKY_URL") from None
        except TimeoutError:
            raise Outage(f"silent for {self._stall_s:g} s") from None
        except (WebSocketException, OSError, EOFError) as error:
            raise Outage(f"the connection failed ({type(error).__name__})") from None


def _read(message: bytes) -> Iterator[Event | Reached]:
    times: list[datetime | None] = []

    def read(event: Record) -> list[Event]:
        times.append(platform_time(event.get("time_us")))
        return bluesky.from_jetstream(event)

    yield from read_message(bluesky.SOURCE, message.decode(errors="replace"), read)
    yield from map(Reached, filter(None, times))
