"""Backfills the watchlist through Bluesky's search, so that there is a baseline on the first day."""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

import httpx

from ...config import Settings, UserError
from ..archives.dates import platform_time
from ..archives.json_values import parse
from ..archives.platforms import bluesky
from ..archives.platforms.fields import Record, dig, string
from ..events import BadRecord, Event
from .base import Outage, checked_url, refused
from .following import Backoff, Stop
from .terms import watched_terms

log = logging.getLogger(__name__)

ATTEMPTS = 8
_PAGE_SIZE = 100
_LOG_IN = "set SIDESTREAM_BLUESKY_HANDLE and SIDESTREAM_BLUESKY_APP_PASSWORD, or run without --since"


class _PagingRefused(Exception):
    """Bluesky refuses its own page cursors to anonymous callers, and to anyone past some depth."""


class Search:
    """Raises UserError at once if there is no watchlist."""

    def __init__(self, settings: Settings, backoff: Backoff, stop: Stop) -> None:
        self._terms = watched_terms(settings.watchlist, "--since")
        self._settings = settings
        self._backoff = backoff
        self._stop = stop
        self._logs_in = bool(settings.bluesky_handle or settings.bluesky_app_password)
        if self._logs_in and not (settings.bluesky_handle and settings.bluesky_app_password):
            raise UserError(f"to search as a user, {_LOG_IN}")
        # An account's own server passes its searches on.
        setting = "bluesky_login_url" if self._logs_in else "bluesky_search_url"
        self._url = checked_url(getattr(settings, setting), setting)

    def posts(self, since: datetime) -> Iterator[Event]:
        """Each term's posts, newest first. Raises UserError if the search is refused or stays away."""
        with httpx.Client(base_url=f"{self._url}/xrpc/", timeout=self._settings.source_stall_s) as client:
            for term in self._terms:
                for view in self._views(client, term, since):
                    try:
                        yield bluesky.from_view(view)
                    except ValueError as error:
                        yield BadRecord(origin=bluesky.SOURCE, reason=str(error))

    def _views(self, client: httpx.Client, term: str, since: datetime) -> Iterator[Record]:
        query: dict[str, Any] = {"q": term, "sort": "latest", "limit": _PAGE_SIZE, "since": _stamp(since)}
        by_time = False
        previous: set[str | None] = set()
        oldest: datetime | None = None
        while not self._stop.is_set():
            try:
                page = self._page(client, query)
            except _PagingRefused:
                by_time, following = True, None
            else:
                views = [view for view in dig(page, "posts") if isinstance(view, dict)]
                times = list(filter(None, map(_sorted_at, views)))
                fresh = [view for view in views if string(view, "uri") not in previous]
                yield from (view for view in fresh if (_sorted_at(view) or since) >= since)
                previous, following = {string(view, "uri") for view in views}, string(page, "cursor")
                moved = bool(times) and (oldest is None or min(times) < oldest)
                oldest = min(times, default=oldest)
                if not (fresh and following) or (by_time and not moved) or (times and max(times) < since):
                    return
            if not by_time:
                query["cursor"] = following
            elif oldest:
                query.pop("cursor", None)
                query["until"] = _stamp(oldest + timedelta(milliseconds=1))  # `until` is exclusive
            else:
                return

    def _page(self, client: httpx.Client, query: dict[str, Any]) -> Record:
        self._backoff.reset()
        for attempt in count(1):
            try:
                return self._ask(client, query)
            except Outage as outage:
                if attempt == ATTEMPTS or outage.status in (400, 404):
                    raise UserError(
                        f"Bluesky's search failed ({outage}); try later, or run without --since"
                    ) from None
                wait_s = self._backoff.after(outage)
                log.warning("Bluesky's search: %s; trying again in %.3g s", outage, wait_s)
                if self._stop.wait(wait_s):
                    break
        return {"posts": []}

    def _ask(self, client: httpx.Client, query: dict[str, Any]) -> Record:
        try:
            if self._logs_in and "Authorization" not in client.headers:
                self._log_in(client)
            response = client.get("app.bsky.feed.searchPosts", params=query)
        except httpx.HTTPError as error:
            raise Outage(f"the connection failed ({type(error).__name__})") from None
        page = parse(response.text)
        if dig(page, "error") == "ExpiredToken":
            client.headers.pop("Authorization", None)
            raise Outage("the login expired")
        if response.status_code in (400, 403) and "cursor" in query:
            raise _PagingRefused
        if response.status_code != 200:
            raise refused("Bluesky's search", response.status_code, response.headers, _LOG_IN)
        if not isinstance(page, dict) or not isinstance(page.get("posts"), list):
            raise Outage("the answer is not a page of posts")
        return page

    def _log_in(self, client: httpx.Client) -> None:
        handle, password = self._settings.bluesky_handle, self._settings.bluesky_app_password
        assert handle and password
        login = {"identifier": handle.removeprefix("@"), "password": password.get_secret_value()}
        response = client.post("com.atproto.server.createSession", json=login)
        if response.status_code != 200:
            remedy = "check SIDESTREAM_BLUESKY_HANDLE and SIDESTREAM_BLUESKY_APP_PASSWORD"
            raise refused("Bluesky", response.status_code, response.headers, remedy)
        if not (token := string(parse(response.text), "accessJwt")):
            raise Outage("the login gave no token")
        client.headers["Authorization"] = f"Bearer {token}"


def _sorted_at(view: Record) -> datetime | None:
    """The time by which the search orders and filters."""
    times = platform_time(dig(view, "record", "createdAt")), platform_time(view.get("indexedAt"))
    return min(filter(None, times), default=None)


def _stamp(moment: datetime) -> str:
    # The search refuses a bare date, whatever its documentation says.
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
