"""What every live source is, and the failures that they share."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Protocol, Self
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from pydantic import SecretStr

from ...config import UserError
from ..archives.dates import platform_time
from ..archives.json_values import Broken, parse
from ..archives.platforms.fields import Record
from ..events import BadRecord, Event

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]

CLOCK_SKEW = timedelta(minutes=5)
WRONG_ADDRESS = (301, 302, 307, 308, 400, 404, 405, 410, 422)
_EARLIEST_CURSOR = datetime(2020, 1, 1, tzinfo=UTC)
_LONGEST_RETRY_AFTER_S = 3600.0


class Cursor(Struct, kw_only=True, omit_defaults=True):
    """What a source remembers between runs."""

    reached: datetime | None = None
    """The time up to which its posts were received."""
    outage: str | None = None
    """Why nothing has been received since, if a gap is open."""
    month: str = ""
    posts_read: int = 0
    """In `month`, where each post costs money."""
    heard: datetime | None = None
    """When the last post came. Heartbeats do not move it."""
    hosts: dict[str, tuple[int, datetime]] = {}
    """Where each host numbers its own events: its last number, and `reached` as it was then."""

    @classmethod
    def decode(cls, saved: str | None, now: datetime) -> Self:
        """Never fails: a damaged cursor means starting from the present."""
        try:
            cursor = msgspec.json.decode(saved or "{}", type=cls)
        except ValueError:
            log.warning("the saved cursor is damaged; starting from now")
            return cls()
        reached = cursor.reached
        if reached and not (reached.tzinfo and _EARLIEST_CURSOR <= reached <= now + CLOCK_SKEW):
            log.warning("the saved cursor's time is impossible; starting from now")
            cursor.reached = None
        if not (cursor.heard and cursor.heard.tzinfo and cursor.heard <= now + CLOCK_SKEW):
            cursor.heard = cursor.reached  # as in the cursors of earlier versions
        return cursor

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


class Reached(NamedTuple):
    """Every post up to this time has been yielded."""

    at: datetime


class Closed(NamedTuple):
    """The service accepts the connection, but no post, or no more, may come on it."""

    reason: str


class Source(Protocol):
    name: str
    resumes: bool
    """Whether the service sends again what came after the cursor."""
    filtered: bool
    """Whether the service sends only the posts that match, so that it may truly have none for a long time."""

    def connect(self, cursor: Cursor) -> Iterator[Event | Reached | Closed]:
        """Hold one connection, blocking between events. Returning means that the source is done for good.

        Raises Outage if trying again may help, and UserError if it cannot.
        """


class Outage(Exception):
    """The connection failed, closed or fell silent. The message is kept with the gap."""

    def __init__(self, reason: str, *, status: int | None = None, retry_after_s: float | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.retry_after_s = retry_after_s


def refused(service: str, status: int, headers: Mapping[str, str], remedy: str) -> Outage | UserError:
    """The error for an HTTP status other than success. `remedy` is for bad credentials."""
    if status in (401, 402, 403):
        return UserError(f"{service} refused access (HTTP {status}); {remedy}")
    return Outage(f"HTTP {status}", status=status, retry_after_s=_retry_after_s(headers, status))


def _retry_after_s(headers: Mapping[str, str], status: int) -> float | None:
    # Every answer says when the rate limit resets, but only a 429 has to wait for that.
    resets = ("x-rate-limit-reset", "x-ratelimit-reset", "ratelimit-reset") if status == 429 else ()
    for value in filter(None, map(headers.get, ("retry-after", *resets))):
        if value.isdecimal() and len(value) < 8:
            return min(float(value), _LONGEST_RETRY_AFTER_S)
        if moment := platform_time(value):
            return min(max(0.0, moment.timestamp() - time.time()), _LONGEST_RETRY_AFTER_S)
    return None


def read_message(source: str, message: str, read: Callable[[Record], Sequence[Event]]) -> Sequence[Event]:
    """A broken message's dead letter keeps none of it: it names its author, and may be about anything."""
    record = parse(message)
    if isinstance(record, Broken):
        return [BadRecord(origin=source, reason=record.reason)]
    if not isinstance(record, dict):
        return [BadRecord(origin=source, reason="the record is not a JSON object")]
    try:
        return read(record)
    except ValueError as error:
        return [BadRecord(origin=source, reason=str(error))]


def checked_url(url: str | None, setting: str, schemes: tuple[str, str] = ("https", "http")) -> str:
    """The URL without a final slash. A bare host gets the secure scheme."""
    url = (url or "").strip().rstrip("/")
    url = url if "://" in url else f"{schemes[0]}://{url}"
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")  # as the socket will, which fails on "a..b"
        usable = parts.scheme in schemes and host and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable or " " in url:
        raise UserError(f"set SIDESTREAM_{setting.upper()} to a URL that begins with {schemes[0]}://")
    return url


def checked_token(token: SecretStr | None, setting: str, what: str) -> str:
    """The token, fit for a header. An error from an HTTP library would print one that is not."""
    value = token.get_secret_value().strip().removeprefix("Bearer ") if token else ""
    if not (value.isascii() and value.isprintable() and value and " " not in value):
        raise UserError(f"set SIDESTREAM_{setting.upper()} to {what}")
    return value
