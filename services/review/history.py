"""Changing a post's standing decisions so that the change is guarded, and can be taken back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from ...config import UserError
from ..errors import Conflict
from ..listings.posts import StoredPost, read_post
from ..store import Store
from ..store.engines import lock_posts
from ..store.tables import assessments, decisions, undo_steps
from .changes import Change

_STEPS_KEPT = 20
_DECIDED = (decisions, assessments)


@contextmanager
def changing(
    store: Store, key: str, change: Change, *, lock_all: bool = False
) -> Iterator[tuple[Connection, StoredPost]]:
    """A transaction on a post that is as the reviewer saw it. Raises Conflict if it is not."""
    with store.write() as connection:
        lock_posts(connection, None if lock_all else [key])
        post = read_post(connection, key)
        if post.version != change.version:
            raise Conflict("this post has changed since you loaded it; look at it again, then decide")
        yield connection, post


def remember(connection: Connection, key: str, reviewer: str) -> None:
    """Keep the post's decisions as they are. Call it before changing them."""
    own = undo_steps.c.post_key == key
    number = (connection.scalar(select(func.max(undo_steps.c.number)).where(own)) or 0) + 1
    before = {
        str(table.name): [
            {str(name): value for name, value in row.items() if name != "post_key"}
            for row in connection.execute(select(table).where(table.c.post_key == key)).mappings()
        ]
        for table in _DECIDED
    }
    connection.execute(
        insert(undo_steps).values(post_key=key, number=number, reviewer=reviewer, before=before)
    )
    connection.execute(delete(undo_steps).where(own, undo_steps.c.number <= number - _STEPS_KEPT))


def step_back(connection: Connection, key: str, reviewer: str) -> None:
    """Put back the decisions as they were before the last change, which must be this reviewer's."""
    own = undo_steps.c.post_key == key
    last = connection.execute(select(undo_steps).where(own).order_by(undo_steps.c.number.desc())).first()
    if last is None or last.before is None:
        raise UserError("this post has no change that can be undone")
    if last.reviewer != reviewer:
        raise UserError(f"the last change to this post is {last.reviewer}'s; decide on it afresh instead")
    for table in _DECIDED:
        connection.execute(delete(table).where(table.c.post_key == key))
        for row in last.before[table.name]:
            restored: dict[str, Any] = {**row, "decided_at": datetime.fromisoformat(row["decided_at"])}
            connection.execute(insert(table).values(post_key=key, **restored))
    connection.execute(delete(undo_steps).where(own, undo_steps.c.number == last.number))
