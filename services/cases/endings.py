"""How an inbox item ended. An ending lapses when its post is edited, or later turns out to be serious."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, FromClause, delete, exists, insert, select

from ..errors import Conflict
from ..listings.posts import StoredPost
from ..store.counted import queue_stored
from ..store.engines import chunks
from ..store.tables import inbox_endings, post_flags, posts
from .changes import NotACase

EndedAs = Literal["case", "not_a_case", "duplicate"]


class Ending(Struct, kw_only=True):
    id: int
    ending: EndedAs
    reason: NotACase | None
    case_id: str | None
    note: str | None
    reviewer: str
    ended_at: datetime


def is_ended(post_key: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether the item of another table's post has ended, as a SQL condition."""
    ended = inbox_endings.alias()
    return exists().where(ended.c.post_key == post_key, _holds(ended)).correlate_except(ended)


def read_endings(connection: Connection, keys: Collection[str]) -> dict[str, Ending]:
    """The endings that hold, by post."""
    query = select(inbox_endings).where(_holds(inbox_endings)).order_by(inbox_endings.c.id)
    return {
        row["post_key"]: Ending(**{name: row[name] for name in Ending.__struct_fields__})
        for chunk in chunks(keys)
        for row in connection.execute(query.where(inbox_endings.c.post_key.in_(chunk))).mappings()
    }


def check_unchanged(connection: Connection, post: StoredPost, version: str) -> None:
    """Raises Conflict if the post has changed since `version`, or its item has ended."""
    if ended := read_endings(connection, [post.key]).get(post.key):
        how = f"case {ended.case_id}" if ended.ending == "case" else ended.ending.replace("_", " ")
        raise Conflict(f"{ended.reviewer} has already ended this item ({how})")
    if post.version != version:
        raise Conflict("this post has changed since you loaded it; look at it again, then decide")


def end_item(
    connection: Connection,
    post: StoredPost,
    ending: EndedAs,
    reviewer: str,
    *,
    reason: NotACase | None = None,
    case_id: str | None = None,
    note: str = "",
) -> None:
    """Replace any ending that holds. The caller has the post's lock."""
    now = datetime.now(UTC)
    if old := read_endings(connection, [post.key]).get(post.key):
        connection.execute(delete(inbox_endings).where(inbox_endings.c.id == old.id))
    connection.execute(
        insert(inbox_endings).values(
            post_key=post.key,
            dataset=post.dataset,
            revised_at=post.revised_at,
            serious=bool(post.seriousness),
            ending=ending,
            reason=reason,
            case_id=case_id,
            note=None if post.expired else note or None,  # retention will not come back for it
            reviewer=reviewer,
            ended_at=now,
            waited_s=max(0, int((now - received_at(connection, [post.key])[post.key]).total_seconds())),
        )
    )
    queue_stored(connection, [post.key])  # serious alerts follow the inbox


def take_back(connection: Connection, key: str, ending: Ending) -> None:
    connection.execute(delete(inbox_endings).where(inbox_endings.c.id == ending.id))
    queue_stored(connection, [key])


def received_at(connection: Connection, keys: Collection[str]) -> dict[str, datetime]:
    """When each post, in its newest revision, was stored."""
    query = select(posts.c.key, posts.c.stored_at).where(posts.c.key.in_(keys))
    return {row.key: row.stored_at for row in connection.execute(query)}


def _holds(ended: FromClause) -> ColumnElement[bool]:
    post, flag = posts.alias(), post_flags.alias()
    unedited = exists().where(
        post.c.key == ended.c.post_key, post.c.revised_at.is_not_distinct_from(ended.c.revised_at)
    )
    serious = exists().where(flag.c.post_key == ended.c.post_key, flag.c.kind == "serious")
    return unedited.correlate_except(post) & (ended.c.serious | ~serious.correlate_except(flag))
