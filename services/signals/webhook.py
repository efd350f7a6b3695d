"""Tells a webhook of each new episode, once, and keeps trying while its evidence is fresh."""

import logging
from datetime import datetime, timedelta
from html import escape
from typing import Any
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import Row, select, update

from ...config import UserError
from ...streams import metrics
from ..store import Store
from ..store.tables import alerts
from .alerts import FRESH, MAY_NOTIFY, Alert, read_alert

log = logging.getLogger(__name__)

TIMEOUT_S = 10
FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 900
_CLAIM = timedelta(seconds=6 * TIMEOUT_S)  # after which another process takes over from a dead one


class Webhook:
    """Raises UserError for an address that is not HTTP. The address is a secret, and is never logged."""

    def __init__(self, store: Store, url: str) -> None:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise UserError("setting webhook_url: it must be an address like https://HOST/PATH")
        self._store = store
        self._url = url

    def send_due(self, now: datetime) -> int:
        """Send what is due, and return how many episodes are still unsent."""
        unsent = MAY_NOTIFY, alerts.c.last_at > now - FRESH, alerts.c.notified_episode < alerts.c.episode
        with self._store.read() as connection:
            # Those that keep failing go last, so that one which the receiver refuses holds up no other.
            query = select(alerts).where(*unsent).order_by(alerts.c.failed_attempts, alerts.c.last_at)
            waiting = connection.execute(query).all()
        left = len(waiting)
        for row in waiting:
            if (row.next_attempt_at or now) <= now and (alert := self._claim(row, now)):
                failure = self._post(alert)
                self._record(row, failure, now)
                if failure:
                    break
                left -= 1
        return left

    def _claim(self, row: Row[Any], now: datetime) -> Alert | None:
        unchanged = {
            name: getattr(row, name) for name in ("id", "episode", "notified_episode", "next_attempt_at")
        }
        with self._store.write() as connection:
            claim = (
                update(alerts).filter_by(**unchanged).where(MAY_NOTIFY).values(next_attempt_at=now + _CLAIM)
            )
            return read_alert(connection, row.id) if connection.execute(claim).rowcount else None

    def _post(self, alert: Alert) -> str | None:
        """None for success, or else what went wrong."""
        import httpx

        link = alert.link(self._store.settings.public_url)
        body = msgspec.to_builtins(alert) | {"link": link, "text": f"{escape(summary(alert), False)} {link}"}
        headers = {"Idempotency-Key": f"{alert.id}-{alert.episode}"}
        try:
            with httpx.stream("POST", self._url, json=body, headers=headers, timeout=TIMEOUT_S) as response:
                return None if response.is_success else f"status {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return type(error).__name__

    def _record(self, row: Row[Any], failure: str | None, now: datetime) -> None:
        metrics.WEBHOOKS.labels("failed" if failure else "sent").inc()
        outcome = {"notified_episode": row.episode, "failed_attempts": 0, "next_attempt_at": None}
        if failure:
            log.warning("the webhook did not take alert %s (%s); it will be tried again", row.id, failure)
            wait = timedelta(seconds=min(FIRST_WAIT_S * 2 ** min(row.failed_attempts, 20), LONGEST_WAIT_S))
            outcome = {"failed_attempts": row.failed_attempts + 1, "next_attempt_at": now + wait}
        with self._store.write() as connection:
            connection.execute(update(alerts).where(alerts.c.id == row.id), outcome)


def summary(alert: Alert) -> str:
    people = f"{alert.observed} {'person' if alert.observed == 1 else 'people'}"
    note = f" No evidence was kept of {alert.posts_withheld} of its posts." if alert.posts_withheld else ""
    if alert.kind == "serious":
        return f"Serious report: {alert.title}, from {people}.{note}"
    return f"Spike: {alert.title}, from {people} where {alert.expected:.1f} were expected.{note}"
