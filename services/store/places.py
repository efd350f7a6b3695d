"""A post's place in time: one number that sorts lists, in far less room than a time and a key."""

from datetime import UTC, datetime, timedelta
from zlib import crc32

from sqlalchemy import ColumnElement, FromClause

_FIRST = datetime.min.replace(tzinfo=UTC)
_TICK = timedelta(milliseconds=1)
_TIES = 2**14  # the low bits come from the key, so that few posts share a place, even among the undated


def place_of(created_at: datetime | None, key: str) -> int:
    """Later posts have higher places, and undated ones the lowest."""
    return (_first_place(created_at) if created_at else 0) + crc32(key.encode()) % _TIES


def during(table: FromClause, start: datetime | None, end: datetime | None) -> list[ColumnElement[bool]]:
    """The conditions for rows from `start` to `end`, both included, in the form that indexes answer."""
    if start is None and end is None:
        return []
    within = [table.c.place >= _first_place(start or _FIRST)]
    return [*within, table.c.place < _first_place(end) + _TIES] if end else within


def _first_place(moment: datetime) -> int:
    return ((moment - _FIRST) // _TICK + 1) * _TIES
