"""Expires the digests of withheld posts, so that only what adds up to daily totals is left."""

import secrets
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import Connection, bindparam, select, update

from ...streams.identity import KEY_BYTES, Keys
from .counted import queue_renamed, queue_stored
from .database import Store
from .engines import lock_posts
from .places import place_of
from .tables import metadata, posts

ANONYMOUS = "anonymous-"
"""How the key of such a post begins."""

_DIGESTS = ("author", "thread", "wording")


def expire_withheld(store: Store, now: datetime) -> int:
    """Anonymise the withheld posts that are older than `x_digest_days`, and return how many there were.

    Each digest is replaced under a secret that is used for one day's posts and thrown away. That day's
    counts of posts, authors and copies stay as they were, but no key leads back to a post or a person.
    """
    last_day = now.astimezone(UTC).date() - timedelta(store.settings.x_digest_days)
    due = posts.c.withheld & ~posts.c.key.startswith(ANONYMOUS) & (posts.c.day < last_day)
    with store.read() as connection:
        days = connection.scalars(select(posts.c.day).where(due).distinct()).all()
    expired = 0
    for day in days:
        with store.write() as connection:
            lock_posts(connection, None)
            query = select(*posts.c["key", "dataset", "source", *_DIGESTS]).where(due, posts.c.day == day)
            rows = [dict(row) for row in connection.execute(query).mappings()]
            if rows:
                _anonymise(connection, rows, day)
            expired += len(rows)
    if expired:
        store.scrub()
    return expired


def _anonymise(connection: Connection, rows: list[dict[str, str]], day: date) -> None:
    once = Keys(secrets.token_bytes(KEY_BYTES))
    # An exact time would find the post again on its platform.
    midnight = datetime.combine(day, time(), UTC)
    changes = [
        {
            "old_key": row["key"],
            "new_key": (new_key := ANONYMOUS + once.digest(row["key"])),
            "new_place": place_of(midnight, new_key),
            **{f"new_{name}": row[name] and once.digest(row[name]) for name in _DIGESTS},
        }
        for row in rows
    ]
    times = {"created_at": midnight, "stored_at": midnight, "revised_at": None}
    queue_stored(connection, [row["key"] for row in rows])
    for table in metadata.sorted_tables:
        key = "key" if table is posts else "post_key"
        if key in table.c:
            values: dict[str, object] = {name: bindparam(f"new_{name}") for name in (*_DIGESTS, "place")}
            values.update(times)
            shared = {name: value for name, value in values.items() if name in table.c}
            statement = update(table).where(table.c[key] == bindparam("old_key"))
            connection.execute(statement.values({key: bindparam("new_key"), **shared}), changes)
    queue_renamed(connection, [str(change["new_key"]) for change in changes])
