"""The queue of days whose counts are stale. Writers add to it; one job recounts them."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from .engines import upsert
from .tables import changed_days

UNDATED = date.min
"""The day under which posts without a date are counted."""


class Day(NamedTuple):
    dataset: str
    source: str
    day: date


def mark_changed(connection: Connection, days: Iterable[Day]) -> None:
    """Call it once, after the transaction's changes to posts: writers queue up on these few rows."""
    mark = secrets.randbits(63)
    upsert(connection, changed_days, [{**day._asdict(), "mark": mark} for day in days], update=["mark"])


def read_changed(connection: Connection) -> dict[Day, int]:
    """The stale days with their marks, oldest first. Read them before counting."""
    rows = connection.execute(select(changed_days).order_by(changed_days.c.day))
    return {Day(row.dataset, row.source, row.day): row.mark for row in rows}


def clear_changed(connection: Connection, days: Mapping[Day, int]) -> None:
    """Take recounted days off the queue. One that has changed since `read_changed` stays."""
    if days:
        same_row = delete(changed_days).where(
            *(column == bindparam(column.name) for column in changed_days.c)
        )
        connection.execute(same_row, [{**day._asdict(), "mark": days[day]} for day in sorted(days)])
