"""Removing posts, and the tombstones that keep them out."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, Table, delete, select, update

from ...streams.identity import PLATFORMS
from ...streams.messages import Removal, revision_of
from ...streams.screening import DEMO as DEMO
from .counted import queue_stored
from .database import Store
from .engines import among, chunks, lock_posts, upsert
from .tables import dead_letters, metadata, posts, tombstones


class Erased(Struct):
    posts: int = 0
    dead_letters: int = 0
    scrubbed: bool = False
    """No copy is left in the SQLite file or its log. Another process can be in the way; erase again."""


def erase(store: Store, *, post_keys: Iterable[str] = (), authors: Iterable[str] = ()) -> Erased:
    """Erase posts, and all posts by these pseudonyms, for good. On SQLite it rewrites the whole file."""
    removals = [Removal(key=key, reason="forgotten") for key in post_keys]
    removals += [Removal(key=author, kind="author", reason="forgotten") for author in authors]
    with store.write() as connection:
        lock_posts(connection, None)
        erased = apply_removals(connection, removals, datetime.now(UTC))
    erased.scrubbed = store.scrub(rebuild=True)
    return erased


def apply_removals(connection: Connection, removals: Sequence[Removal], now: datetime) -> Erased:
    """Erase what the removals cover and leave their tombstones. The caller holds the locks."""
    if not removals:
        return Erased()
    newest = {removal.key: removal for removal in sorted(removals, key=_precedence)}
    doomed: set[str] = set()
    doomed_letters: set[str] = set()
    matched: set[str] = set()
    owners = {removal.key: removal.author for removal in newest.values()}
    erased = Erased()
    for kind, in_posts, in_letters in (
        ("post", posts.c.key, dead_letters.c.post_key),
        ("author", posts.c.author, dead_letters.c.author),
    ):
        for chunk in chunks(key for key, removal in newest.items() if removal.kind == kind):
            query = select(in_posts.label("target"), *posts.c["key", "revised_at", "source", "author"])
            for target, key, revised_at, source, author in connection.execute(
                query.where(in_posts.in_(chunk))
            ).all():
                if not is_newer(revised_at, newest[target].revised_at):
                    doomed.add(key)
                    matched.add(target)
                    if newest[target].reason == "forgotten" and source not in PLATFORMS:
                        owners[key] = author
            letters = select(in_letters, dead_letters.c.id).where(in_letters.in_(chunk))
            for target, letter_id in connection.execute(letters).all():
                if not is_newer(revision_of(letter_id), newest[target].revised_at):
                    doomed_letters.add(letter_id)
                    matched.add(target)
    for chunk in chunks(doomed_letters):
        connection.execute(delete(dead_letters).where(dead_letters.c.id.in_(chunk)))
    erased.dead_letters = len(doomed_letters)
    erased.posts = len(doomed)
    delete_posts(connection, doomed)

    standing = read_tombstones(connection, newest)
    rows = []
    for key, removal in newest.items():
        old = standing.get(key)
        winner = old if old and _precedence(old) >= _precedence(removal) else removal
        rows.append(
            {
                "key": key,
                "kind": removal.kind,
                "reason": winner.reason,
                "revised_at": winner.revised_at,
                "owner": old.owner if old and winner is old else owner_mark(key, owners[key]),
                "permanent": key in matched or removal.reason == "forgotten" or bool(old and old.permanent),
                "stored_at": now,
            }
        )
    upsert(connection, tombstones, rows, update=["reason", "revised_at", "owner", "permanent"])
    return erased


def owner_mark(key: str, author: str | None) -> str | None:
    """What a tombstone keeps of its post's author: enough to tell another author, and no link to theirs."""
    return author and blake2b(f"{key} {author}".encode(), digest_size=8).hexdigest()


def is_newer(revised_at: datetime | None, other: datetime | None) -> bool:
    """Compare revisions. None is the original, which every edit and deletion beats."""
    return revised_at is not None and (other is None or revised_at > other)


def read_tombstones(connection: Connection, keys: Iterable[str]) -> dict[str, Row[Any]]:
    query = select(tombstones).where(among(connection, tombstones.c.key, keys))
    return {row.key: row for row in connection.execute(query)}


def delete_posts(connection: Connection, keys: Collection[str]) -> None:
    """Delete posts from every table that has a `post_key`.

    Their dead letters stay, because one may hold a newer revision.
    """
    queue_stored(connection, keys)
    for chunk in chunks(keys):
        for table in _tables_with("post_key"):
            if table.info.get("outlives_post"):
                _empty(connection, table, chunk, "personal", "finding")
            elif table is not dead_letters:
                connection.execute(delete(table).where(table.c.post_key.in_(chunk)))
        connection.execute(delete(posts).where(posts.c.key.in_(chunk)))


def expire_posts(connection: Connection, keys: Collection[str]) -> None:
    """Empty the posts' words, links and ids in every table, and keep what is counted."""
    for chunk in chunks(keys):
        for table in _tables_with("post_key"):
            _empty(connection, table, chunk, "personal")
        blanks = _blanks(posts, "personal")
        connection.execute(update(posts).where(posts.c.key.in_(chunk)).values(expired=True, **blanks))


def has_demo_posts(connection: Connection) -> bool:
    return connection.scalar(select(posts.c.key).where(posts.c.dataset == DEMO).limit(1)) is not None


def has_real_posts(connection: Connection) -> bool:
    real = (posts.c.dataset < DEMO) | (posts.c.dataset > DEMO)  # unlike !=, this can use the index
    return connection.scalar(select(posts.c.key).where(real).limit(1)) is not None


def clear_demo(connection: Connection) -> None:
    """Delete every row of the demo. The caller holds the lock on all posts."""
    demo_keys = select(posts.c.key).where(posts.c.dataset == DEMO)
    for table in _tables_with("post_key"):
        connection.execute(delete(table).where(table.c.post_key.in_(demo_keys)))
    for table in _tables_with("dataset"):
        connection.execute(delete(table).where(table.c.dataset == DEMO))


def _precedence(removal: Removal | Row[Any]) -> tuple[datetime, int]:
    return removal.revised_at, ("edited", "deleted", "forgotten").index(removal.reason)


def _tables_with(column: str) -> list[Table]:
    return [table for table in reversed(metadata.sorted_tables) if column in table.c]


def _blanks(table: Table, *marks: str) -> dict[str, None]:
    return {column.name: None for column in table.c if any(map(column.info.get, marks))}


def _empty(connection: Connection, table: Table, keys: list[str], *marks: str) -> None:
    if blanks := _blanks(table, *marks):
        connection.execute(update(table).where(table.c.post_key.in_(keys)).values(blanks))
