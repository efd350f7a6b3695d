"""tweepy's streaming client, made to hold exactly one connection and to report how that ended.

Left alone it retries bad credentials for ever, reconnects with no delay after a close, sleeps through
`disconnect`, and ends quietly on a rule that has no tag.
"""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue
from typing import Any

import requests
import tweepy

from ...config import UserError
from .base import Outage, refused

_BUILT_IN_HOST = "https://api.twitter.com"
_FIELDS = "author_id conversation_id created_at edit_history_tweet_ids lang note_tweet referenced_tweets"
_REMEDY = "check SIDESTREAM_X_TOKEN, and that its app has credit and may use the filtered stream"
_POLL_S = 0.25


class _Session(requests.Session):
    """Sends tweepy's requests to our host, with our time-out."""

    def __init__(self, url: str, timeout_s: float) -> None:
        super().__init__()
        self._url = url
        self._timeout_s = timeout_s
        self.last: requests.Response | None = None

    def request(self, method: Any, url: Any, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = self._timeout_s
        self.last = super().request(method, url.replace(_BUILT_IN_HOST, self._url, 1), *arguments, **options)
        return self.last


def rules_client(url: str, token: str, timeout_s: float) -> tweepy.StreamingClient:
    client = tweepy.StreamingClient(token, return_type=dict)
    client.session = _Session(url, timeout_s)
    return client


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn the failures of a call about rules into Outage or UserError."""
    try:
        yield
    except tweepy.HTTPException as error:
        raise refused("X", error.response.status_code, error.response.headers, _REMEDY) from None
    except (requests.RequestException, LookupError, TypeError, AttributeError) as error:
        raise Outage(f"the rules could not be set ({type(error).__name__})") from None


class OneConnection(tweepy.StreamingClient):  # type: ignore[misc]
    def __init__(self, url: str, token: str, stall_s: float) -> None:
        super().__init__(token, daemon=True)
        self.session = _Session(url, stall_s)
        # Short, because a post that waits here when the budget runs out has been paid for.
        self._lines: Queue[bytes] = Queue(1)
        self._ending: Outage | UserError | None = None

    def lines(self) -> Generator[bytes | None, None, None]:
        """Yield each message, an empty one for a sign of life, and None while waiting. It ends by raising."""
        thread = self.filter(tweet_fields=_FIELDS.split(), threaded=True)
        try:
            while thread.is_alive() or not self._lines.empty():
                try:
                    yield self._lines.get(timeout=_POLL_S if self._ending is None else 0.01)
                except Empty:
                    yield None
        finally:
            self._end(Outage("the server closed the connection"))
        assert self._ending
        raise self._ending

    def _end(self, ending: Outage | UserError) -> None:
        self._ending = self._ending or ending
        self.disconnect()

    def on_data(self, raw_data: bytes) -> None:
        while self._ending is None:
            with suppress(Full):
                return self._lines.put(raw_data, timeout=_POLL_S)
        return self._end(self._ending)

    def on_connect(self) -> None:
        self.on_data(b"")

    def on_keep_alive(self) -> None:
        self.on_data(b"")

    def on_closed(self, response: requests.Response) -> None:
        self._end(Outage("the server closed the connection"))

    def on_connection_error(self) -> None:
        self._end(Outage("the connection failed or fell silent"))

    def on_request_error(self, status_code: int) -> None:
        headers = self.session.last.headers if self.session.last is not None else {}
        self._end(refused("X", status_code, headers, _REMEDY))

    def on_exception(self, exception: Exception) -> None:
        self._end(Outage(f"the connection failed ({type(exception).__name__})"))
