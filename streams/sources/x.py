"""X's filtered stream, in which each post costs money and whose terms restrict what may be kept."""

import logging
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta

from ...config import Settings, UserError
from ..archives.platforms import twitter
from ..archives.platforms.fields import Record, dig, string
from ..events import Event
from .base import Clock, Closed, Cursor, Outage, Reached, checked_token, checked_url, read_message
from .x_client import OneConnection, plain_errors, rules_client
from .x_rules import sync_rules, wanted_rules

log = logging.getLogger(__name__)

WATCHLIST_CHECK_EVERY = timedelta(seconds=20)
"""X allows 100 changes to the rules in 15 minutes, and one edit takes two."""


class FilteredStream:
    name = twitter.SOURCE
    resumes = False
    filtered = True

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._url = checked_url(settings.x_url, "x_url")
        self._token = checked_token(settings.x_token, "x_token", "your X app's bearer token")
        self._settings = settings
        self._clock = clock
        self._watchlist = self._read_watchlist()
        self._rules = wanted_rules(settings)
        self._checked_at = clock()

    def connect(self, cursor: Cursor) -> Iterator[Event | Reached | Closed]:
        if self._spent(cursor):
            raise UserError(self._budget_message(cursor))
        self._sync(self._rules)
        with closing(OneConnection(self._url, self._token, self._settings.source_stall_s).lines()) as lines:
            for line in lines:
                if line and line.strip():
                    message = line.decode(errors="replace")
                    yield from read_message(self.name, message, lambda record: self._read(record, cursor))
                if line is not None:
                    yield Reached(self._clock())
                if self._spent(cursor):
                    log.warning(self._budget_message(cursor))
                    yield Closed(self._budget_message(cursor))
                    return
                self._follow_watchlist(self._clock())

    def _read(self, message: Record, cursor: Cursor) -> list[Event]:
        if isinstance(tweet := message.get("data"), dict):
            cursor.posts_read += 1
            post = twitter.from_v2(tweet)
            post.created_at = post.created_at or self._clock()
            post.withheld = not self._settings.x_keep_posts
            return [post]
        if title := string(message, "errors", 0, "title") or (
            dig(message, "connection_issue") and "too many connections"
        ):
            raise Outage(f"X ended the stream ({title[:60]})")
        return []

    def _spent(self, cursor: Cursor) -> bool:
        month = f"{self._clock():%Y-%m}"
        if cursor.month != month:
            cursor.month, cursor.posts_read = month, 0
        return cursor.posts_read >= self._settings.x_monthly_posts

    def _budget_message(self, cursor: Cursor) -> str:
        return (
            f"the budget of {self._settings.x_monthly_posts:,} posts from X is spent for {cursor.month}; "
            "raise SIDESTREAM_X_MONTHLY_POSTS to read more"
        )

    def _sync(self, rules: list[str]) -> None:
        settings = self._settings
        client = rules_client(self._url, self._token, settings.source_stall_s)
        with plain_errors(), client.session:
            sync_rules(client, rules, settings.x_rule_tag, settings.x_max_rules)

    def _follow_watchlist(self, now: datetime) -> None:
        """Rules can change while the stream stays open."""
        if abs(now - self._checked_at) < WATCHLIST_CHECK_EVERY:
            return
        self._checked_at = now
        if (watchlist := self._read_watchlist()) == self._watchlist:
            return
        try:
            rules = wanted_rules(self._settings)
            self._sync(rules)
        except Outage as outage:
            log.warning("x: %s; the new watchlist will be sent again", outage)
            return
        except UserError as error:
            log.warning("x: keeping the previous rules: %s", error)
        else:
            self._rules = rules
        self._watchlist = watchlist

    def _read_watchlist(self) -> bytes | None:
        try:
            return self._settings.watchlist.read_bytes()
        except OSError:
            return None
