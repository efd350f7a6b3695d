"""The audit trail. This module adds entries and reads them; nothing changes or removes one."""

import getpass
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, insert, select

from ..store.tables import audit, posts

State = dict[str, Any]


class Entry(Struct, kw_only=True):
    """One thing that somebody did."""

    id: int
    at: datetime
    actor: str
    action: str
    post_key: str | None
    alert_id: str | None
    before: State | None
    after: State | None
    phrase: str | None
    note: str | None
    erased: bool
    """Its post has been erased, and with it `before`, `after`, `phrase` and `note`."""


def record(
    connection: Connection,
    actor: str,
    action: str,
    *,
    dataset: str = "",
    post_key: str | None = None,
    alert_id: str | None = None,
    before: State | None = None,
    after: State | None = None,
    phrase: str | None = None,
    note: str | None = None,
) -> None:
    """Call it in the transaction that makes the change. A post's words go only in `phrase` and `note`."""
    connection.execute(
        insert(audit).values(
            at=datetime.now(UTC),
            actor=actor,
            action=action,
            dataset=dataset,
            post_key=post_key,
            alert_id=alert_id,
            before=before,
            after=after,
            phrase=phrase or None,
            note=note or None,
        )
    )


def read_trail(
    connection: Connection,
    *,
    post_keys: list[str] | None = None,
    alert_id: str | None = None,
    before_id: int | None = None,
    limit: int | None = None,
) -> list[Entry]:
    """The newest entries first."""
    erased = audit.c.post_key.is_not(None) & posts.c.key.is_(None)
    query = select(*(column for column in audit.c if column.name != "dataset"), erased.label("erased"))
    query = query.outerjoin(posts, posts.c.key == audit.c.post_key)
    if post_keys is not None:
        query = query.where(audit.c.post_key.in_(post_keys))
    if alert_id is not None:
        query = query.where(audit.c.alert_id == alert_id)
    if before_id is not None:
        query = query.where(audit.c.id < before_id)
    return [
        Entry(**row) for row in connection.execute(query.order_by(audit.c.id.desc()).limit(limit)).mappings()
    ]


def local_actor() -> str:
    """Who is at this machine, for changes made without signing in."""
    try:
        return f"{getpass.getuser()} (local)"
    except (KeyError, OSError):  # a container's user may have no name
        return "local"
