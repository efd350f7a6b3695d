"""A Mastodon instance's public stream, as server-sent events. It cannot resume."""

import logging
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import httpx

from ...config import Settings
from ...models import Post
from ..archives.chunks import TOO_LARGE, split_lines
from ..archives.json_values import parse
from ..archives.platforms import mastodon
from ..archives.platforms.fields import dig, string
from ..events import BadRecord, Event
from .base import CLOCK_SKEW, Clock, Closed, Cursor, Outage, Reached, checked_token, checked_url, refused

log = logging.getLogger(__name__)

_REMEDY = "SIDESTREAM_MASTODON_TOKEN must be a user's token with read:statuses, where public feeds are open"


class Mastodon:
    name = mastodon.SOURCE
    resumes = False
    filtered = False

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._url = checked_url(settings.mastodon_url, "mastodon_url")
        self._token = checked_token(
            settings.mastodon_token, "mastodon_token", "a user's token with read:statuses"
        )
        self._stream = settings.mastodon_stream
        self._stall_s = settings.source_stall_s
        self._clock = clock

    def connect(self, cursor: Cursor) -> Iterator[Event | Reached | Closed]:
        headers = {"Authorization": f"Bearer {self._token}", "Accept": "text/event-stream"}
        try:
            with httpx.Client(timeout=self._stall_s) as client:
                about = self._configuration(client)
                url = f"{self._streaming_url(about)}/api/v1/streaming/{self._stream}"
                with client.stream("GET", url, headers=headers) as response:
                    if response.status_code != 200:
                        raise refused("Mastodon", response.status_code, response.headers, _REMEDY)
                    yield from self._closed_feeds(about)
                    yield from self._read(split_lines(response.iter_text()))
        except httpx.TimeoutException:
            raise Outage(f"silent for {self._stall_s:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Outage(f"the connection failed ({type(error).__name__})") from None
        raise Outage("the server closed the connection")

    def _configuration(self, client: httpx.Client) -> object:
        response = client.get(f"{self._url}/api/v2/instance")
        # Falling back to this host in an outage would get a redirect, which looks like a wrong address.
        if response.is_server_error or response.status_code == 429:
            raise refused("Mastodon", response.status_code, response.headers, _REMEDY)
        return dig(parse(response.text), "configuration")

    def _closed_feeds(self, about: object) -> Iterator[Closed]:
        """It is no reason to stop: the instance may open them again, and a moderator's token gets through."""
        wanted = [feed for feed in ("local", "remote") if self._stream in ("public", f"public/{feed}")]
        closed = [feed for feed in wanted if dig(about, "timelines_access", "live_feeds", feed) == "disabled"]
        if closed == wanted:
            yield Closed("the instance has closed its live feeds")
        elif closed:
            log.warning("mastodon: the instance has closed its %s live feed; those posts are missed", *closed)

    def _streaming_url(self, about: object) -> str:
        """Large instances stream from another host. The token never follows them to a plainer scheme."""
        named = (string(about, "urls", "streaming") or "").rstrip("/")
        scheme, _, host = named.partition("://")
        scheme = "https" if scheme in ("wss", "https") else urlsplit(self._url).scheme
        return f"{scheme}://{host}" if host else self._url

    def _read(self, lines: Iterator[str | None]) -> Iterator[Event | Reached]:
        """An event ends at an empty line, so one that is cut off is never read."""
        name, data = "", ""
        for line in lines:
            if line is None:
                name = ""
                yield BadRecord(origin=self.name, reason=TOO_LARGE)
                continue
            field, _, value = line.removesuffix("\r").partition(":")
            if field == "event":
                name, data = value.strip(), ""
            elif field == "data":
                data += value.removeprefix(" ") + "\n"
            elif line.startswith(":"):  # a heartbeat
                yield Reached(self._clock())
            elif not field and name:
                yield from self._events(name, data.strip())
                yield Reached(self._clock())
                name, data = "", ""

    def _events(self, name: str, data: str) -> Sequence[Event]:
        try:
            events = mastodon.from_stream(name, data)
        except ValueError as error:
            return [BadRecord(origin=self.name, reason=str(error))]
        now = self._clock()
        for post in events:
            # Any server in the federation sets its own dates.
            if isinstance(post, Post) and not (post.created_at and post.created_at <= now + CLOCK_SKEW):
                post.created_at = now
        return events
