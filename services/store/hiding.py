"""Accounts that their platform has deactivated or taken down. Their posts are kept, but count nowhere."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select

from ...streams.messages import Visibility
from .documents import refresh_rows
from .engines import chunks, upsert
from .tables import account_states, posts


def apply_visibilities(connection: Connection, changes: Sequence[Visibility], now: datetime) -> None:
    """The newest change wins, in whatever order they come. The caller holds the lock on all posts."""
    newest = {change.author: change for change in sorted(changes, key=lambda c: (c.at, c.hidden))}
    for authors in chunks(newest):
        query = select(account_states).where(account_states.c.author.in_(authors))
        old = {row.author: (row.changed_at, row.hidden) for row in connection.execute(query)}
        news = [newest[a] for a in authors if a not in old or (newest[a].at, newest[a].hidden) > old[a]]
        rows = [{"author": c.author, "hidden": c.hidden, "changed_at": c.at, "stored_at": now} for c in news]
        upsert(connection, account_states, rows, update=["hidden", "changed_at", "stored_at"])
        turned = [c.author for c in news if c.hidden != (c.author in old and old[c.author][1])]
        theirs = connection.scalars(select(posts.c.key).where(posts.c.author.in_(turned))).all()
        refresh_rows(connection, theirs)


def drop_unmatched(connection: Connection, before: datetime) -> None:
    """Forget the accounts of which no post is stored, once none can still be on its way."""
    state = account_states.c
    connection.execute(
        delete(account_states).where(
            state.stored_at < before, ~exists().where(posts.c.author == state.author)
        )
    )
