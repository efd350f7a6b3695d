"""Queues what each recipient has not heard, and sends what is due."""

import logging
import time
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ...config import Settings, UserError
from ..store import Store
from . import deliveries
from .channels import Channel, Messenger, Webhook
from .notices import Notice, alert_notices, people_notices
from .recipients import WEBHOOK, Recipient, load_recipients

log = logging.getLogger(__name__)


class Route(NamedTuple):
    recipient: Recipient
    channel: Channel


def load_routes(settings: Settings) -> list[Route]:
    """The recipients, and the webhook. Raises UserError for a bad file or address."""
    routes = []
    for recipient in load_recipients(settings):
        try:
            routes.append(Route(recipient, Messenger(recipient.url, settings.public_url)))
        except UserError as error:
            raise UserError(f"{settings.recipients}, recipient {recipient.name!r}: {error}") from None
    if settings.webhook_url:
        routes.append(Route(Recipient(name=WEBHOOK), Webhook(settings.webhook_url.get_secret_value())))
    return routes


def send_test(route: Route, settings: Settings) -> str | None:
    """None, or what went wrong. It needs no database."""
    line = f"This is a test. Messages for {route.recipient.name} will arrive here, each with a link."
    link = f"{settings.public_url.rstrip('/')}/"
    return route.channel.send(
        [Notice(f"test:{uuid.uuid4().hex}", "sources", [], line, link, datetime.now(UTC))]
    )


class Notifier:
    """Raises UserError at once for a bad file or address. A bad edit later leaves things as they were."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read_at = self._file_time()
        self._routes = load_routes(store.settings)

    def send_due(self, now: datetime) -> int:
        """Send what is due, and return how many notices have failed and will be tried again."""
        self._reload()
        self._began = time.monotonic()
        if not self._routes:
            return 0
        settings, names = self._store.settings, {route.recipient.name for route in self._routes}
        with self._store.read() as connection:
            # What was fresh when it was queued is still owed, after a night's digest or a long outage.
            queued = [row.queued_at for name in names for row in deliveries.read_waiting(connection, name)]
            since = min([now, *queued]) - timedelta(max(each.recipient.within_days for each in self._routes))
            for_webhook = list(alert_notices(connection, settings, since)) if WEBHOOK in names else []
            for_people = people_notices(connection, settings, since, now) if names - {WEBHOOK} else []
        unsent = 0
        for route in self._routes:
            notices = for_webhook if route.recipient.name == WEBHOOK else for_people
            wanted = {n.subject: n for n in notices if route.recipient.wants(n.topic, n.drugs)}
            unsent += self._deliver(route, self._queue(route.recipient, wanted, now), now)
        return unsent

    def _queue(self, recipient: Recipient, wanted: dict[str, Notice], now: datetime) -> list[Notice]:
        """Bring a recipient's deliveries in line with what is so, and return the notices that are due."""
        name = recipient.name
        since = now - timedelta(recipient.within_days)
        fresh = {subject for subject, notice in wanted.items() if notice.at > since}
        with self._store.read() as connection:
            new, waiting = (
                deliveries.unknown(connection, name, fresh),
                deliveries.read_waiting(connection, name),
            )
        # A row that is younger than `now` may tell of what another process has seen, and this one has not.
        untrue = [row.subject for row in waiting if row.subject not in wanted and row.queued_at < now]
        hopeless = [
            row.subject
            for row in waiting
            if (row.attempts and now - row.queued_at > deliveries.PATIENCE)
            or (name == WEBHOOK and row.subject not in fresh and row.subject in wanted)
        ]
        if new or untrue or hopeless:
            with self._store.write() as connection:
                deliveries.drop(connection, name, untrue)
                deliveries.give_up(connection, name, hopeless)
                deliveries.forget_old(connection, name, wanted, now)
                deliveries.add(connection, name, new, now, recipient.next_message_at(now))
                waiting = deliveries.read_waiting(connection, name)
        return [
            wanted[row.subject] for row in waiting if row.next_attempt_at <= now and row.subject in wanted
        ]

    def _deliver(self, route: Route, due: list[Notice], now: datetime) -> int:
        name = route.recipient.name
        for message in [[notice] for notice in due] if name == WEBHOOK else filter(None, [due]):
            if not self._send(route, message, now):
                break
        with self._store.read() as connection:
            return sum(row.attempts > 0 for row in deliveries.read_waiting(connection, name))

    def _send(self, route: Route, notices: Sequence[Notice], now: datetime) -> bool:
        name, lag = route.recipient.name, timedelta(seconds=time.monotonic() - self._began)
        with self._store.write() as connection:
            claimed = deliveries.claim(connection, name, [notice.subject for notice in notices], now, lag)
        if not claimed:
            return True
        error = route.channel.send([notice for notice in notices if notice.subject in claimed])
        with self._store.write() as connection:
            if error:
                log.warning("a message for %s was not delivered (%s); it will be tried again", name, error)
                deliveries.record_failure(connection, name, claimed, error, now)
            else:
                deliveries.record_success(connection, name, claimed, now)
        return not error

    def _file_time(self) -> int | None:
        path = self._store.settings.recipients
        return path.stat().st_mtime_ns if path.exists() else None

    def _reload(self) -> None:
        if (changed_at := self._file_time()) != self._read_at:
            self._read_at = changed_at
            try:
                self._routes = load_routes(self._store.settings)
            except UserError as error:
                log.warning("the recipients stay as they were: %s", error)
