"""The table of who is owed which message. Any number of processes may work through it at once."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from ..store.engines import among, upsert
from ..store.tables import deliveries

PATIENCE = timedelta(days=7)
"""How long a message is tried for, and how long a failure is shown."""
FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 900

_CLAIM = timedelta(minutes=2)  # after which another process takes over from a dead one
_KEPT = timedelta(days=30)

_row = deliveries.c


class Failure(Struct):
    """A recipient whose messages are not getting through."""

    recipient: str
    waiting: int
    given_up: int
    error: str
    since: datetime


def read_failures(connection: Connection, now: datetime | None = None) -> list[Failure]:
    recent = _row.next_attempt_at > (now or datetime.now(UTC)) - PATIENCE
    query = select(deliveries).where(_row.state.in_(["waiting", "failed"]), _row.error.is_not(None), recent)
    found: dict[str, Failure] = {}
    for row in connection.execute(query.order_by(_row.next_attempt_at)):
        failure = found.setdefault(row.recipient, Failure(row.recipient, 0, 0, row.error, row.queued_at))
        failure.waiting += row.state == "waiting"
        failure.given_up += row.state == "failed"
        failure.error, failure.since = row.error, min(failure.since, row.queued_at)
    return [found[name] for name in sorted(found)]


def read_waiting(connection: Connection, recipient: str) -> list[Row[Any]]:
    """Those that keep failing come last, so that one which the receiver refuses holds up no other."""
    query = select(deliveries).where(_row.state == "waiting", _row.recipient == recipient)
    return list(connection.execute(query.order_by(_row.attempts, _row.queued_at, _row.subject)))


def unknown(connection: Connection, recipient: str, subjects: Collection[str]) -> set[str]:
    return set(subjects).difference(
        connection.scalars(select(_row.subject).where(*_own(connection, recipient, subjects)))
    )


def add(
    connection: Connection, recipient: str, subjects: Collection[str], now: datetime, due: datetime
) -> None:
    shared = {
        "recipient": recipient,
        "state": "waiting",
        "queued_at": now,
        "attempts": 0,
        "next_attempt_at": due,
    }
    upsert(connection, deliveries, [{**shared, "subject": subject} for subject in subjects])


def drop(connection: Connection, recipient: str, subjects: Collection[str]) -> None:
    """For what is no longer so. If it comes to be so again, it is queued again."""
    connection.execute(
        delete(deliveries).where(*_own(connection, recipient, subjects), _row.state == "waiting")
    )


def give_up(connection: Connection, recipient: str, subjects: Collection[str]) -> None:
    own = *_own(connection, recipient, subjects), _row.state == "waiting"
    connection.execute(update(deliveries).where(*own).values(state="failed"))


def claim(
    connection: Connection, recipient: str, subjects: Collection[str], now: datetime, lag: timedelta
) -> set[str]:
    """Those of the subjects that this process may send, `lag` after `now`. No other will, for a while."""
    due = *_own(connection, recipient, subjects), _row.state == "waiting", _row.next_attempt_at <= now
    claiming = update(deliveries).where(*due).values(next_attempt_at=now + lag + _CLAIM)
    return set(connection.scalars(claiming.returning(_row.subject)))


def record_failure(
    connection: Connection, recipient: str, subjects: Collection[str], error: str, now: datetime
) -> None:
    own = _own(connection, recipient, subjects)
    attempts = connection.scalar(select(func.max(_row.attempts)).where(*own)) or 0
    wait = timedelta(seconds=min(FIRST_WAIT_S * 2 ** min(attempts, 20), LONGEST_WAIT_S))
    failed = {"attempts": _row.attempts + 1, "error": error, "next_attempt_at": now + wait}
    connection.execute(update(deliveries).where(*own).values(failed))


def record_success(connection: Connection, recipient: str, subjects: Collection[str], now: datetime) -> None:
    own = _own(connection, recipient, subjects)
    connection.execute(update(deliveries).where(*own).values(state="sent", sent_at=now, error=None))


def forget_old(connection: Connection, recipient: str, current: Collection[str], now: datetime) -> None:
    """What has long been settled, and is no longer so, cannot be queued again."""
    old = _row.recipient == recipient, _row.state != "waiting", _row.next_attempt_at < now - _KEPT
    # An alert's episode can get fresh evidence at any time.
    gone = ~_row.subject.startswith("alert:"), ~among(connection, _row.subject, current)
    connection.execute(delete(deliveries).where(*old, *gone))


def _own(
    connection: Connection, recipient: str, subjects: Collection[str]
) -> tuple[ColumnElement[bool], ...]:
    return _row.recipient == recipient, among(connection, _row.subject, subjects)
