"""The queue of days that must be judged again although none of their posts has changed."""

import secrets
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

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
