"""Bluesky's Jetstream: every public post, with no key, and resumable for about a day and a half."""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.http11 import Response
from websockets.sync.client import connect

from ...config import Settings, UserError
from ...config.limits import MAX_RECORD_BYTES
from ..archives.dates import platform_time
from ..archives.platforms import bluesky
from ..archives.platforms.fields import Record
from ..events import Event
from .base import WRONG_ADDRESS, Cursor, Outage, Reached, checked_url, read_message, refused

REWIND = timedelta(seconds=5)
"""Jetstream's instances stamp an event at slightly different times."""
STALE_AFTER = timedelta(hours=1)
"""A host that was left this long ago would send more again from its own number than from a time."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Jetstream:
    """Stays with a host while it gives events, and otherwise turns to the next."""

    name = bluesky.SOURCE
    resumes = True
    filtered = False

    def __init__(self, settings: Settings) -> None:
        self._urls = deque(map(_address, settings.bluesky_url.strip(", ").split(",")))
        self._stall_s = settings.source_stall_s
        self._started = False
        self._time_refused: set[str] = set()
        self._refusals: set[str] = set()

    def connect(self, cursor: Cursor) -> Iterator[Event | Reached]:
        if not self._started and (last := next(reversed(cursor.hosts), "")) in self._urls:
            self._urls.rotate(-self._urls.index(last))
        self._started = True
        url, before = self._urls[0], (cursor.reached, cursor.hosts.get(self._urls[0]))
        start = self._start(url, cursor)
        try:
            yield from self._listen(url, start, cursor)
        except InvalidStatus as error:
            if error.response.status_code == 400 and start is not None:
                if not cursor.hosts.pop(url, None):
                    self._time_refused.add(url)
                raise Outage("the cursor was refused") from None
            self._urls.rotate(-1)
            raise self._refusal(url, error.response) from None
        except TimeoutError:
            self._urls.rotate(-1)
            raise Outage(f"silent for {self._stall_s:g} s") from None
        except (WebSocketException, OSError, EOFError) as error:
            if before == (cursor.reached, cursor.hosts.get(url)):
                self._urls.rotate(-1)
            raise Outage(f"the connection failed ({type(error).__name__})") from None

    def _start(self, url: str, cursor: Cursor) -> int | None:
        """A host's own number is exact. Given a time, it sends the whole of that time's segment again."""
        number, left_at = cursor.hosts.get(url, (None, None))
        if cursor.reached and left_at and left_at.tzinfo and cursor.reached - left_at <= STALE_AFTER:
            return number
        cursor.hosts.pop(url, None)
        if cursor.reached and url not in self._time_refused:
            return (cursor.reached - REWIND - _EPOCH) // timedelta(microseconds=1)
        return None

    def _listen(self, url: str, start: int | None, cursor: Cursor) -> Iterator[Event | Reached]:
        query = {"wantedCollections": bluesky.COLLECTION} | ({} if start is None else {"cursor": str(start)})
        # The stream is never quiet, so silence shows a dead connection sooner than pings would.
        with connect(
            f"{url}?{urlencode(query)}",
            open_timeout=self._stall_s,
            close_timeout=min(1, self._stall_s),
            ping_interval=None,
            max_size=MAX_RECORD_BYTES,
        ) as socket:
            self._time_refused.discard(url)
            self._refusals.clear()
            while True:
                yield from _read(socket.recv(self._stall_s, decode=False), url, cursor)

    def _refusal(self, url: str, response: Response) -> Outage | UserError:
        """A host that will never serve us ends the run only if every other is the same."""
        headers = {name.lower(): value for name, value in response.headers.raw_items()}
        error = refused("Jetstream", response.status_code, headers, "try another in SIDESTREAM_BLUESKY_URL")
        if isinstance(error, Outage) and error.status not in WRONG_ADDRESS:
            return error
        self._refusals.add(url)
        return error if self._refusals.issuperset(self._urls) else Outage(f"HTTP {response.status_code}")


def _address(given: str) -> str:
    url = urlsplit(checked_url(given, "bluesky_url", ("wss", "ws")))
    return url._replace(path=url.path or "/subscribe", query="").geturl()


def _read(message: bytes, url: str, cursor: Cursor) -> Iterator[Event | Reached]:
    stamp: Record = {}

    def read(event: Record) -> list[Event]:
        stamp.update(event)
        return bluesky.from_jetstream(event)

    yield from read_message(bluesky.SOURCE, message.decode(errors="replace"), read)
    if at := platform_time(stamp.get("time_us")):
        if type(number := stamp.get("cursor")) is int and number >= 0:
            cursor.hosts.pop(url, None)  # so that the host in use is the last
            cursor.hosts[url] = number, max(at, cursor.reached or at)
        yield Reached(at)
