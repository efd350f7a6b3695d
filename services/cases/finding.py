"""Finds the post that somebody means."""

from sqlalchemy import Connection, select

from ...config import UserError
from ...streams.identity import Keys
from ..errors import NotFound
from ..store.tables import posts
from .erasing import held_keys


def find_key(connection: Connection, keys: Keys, given: str, source: str | None = None) -> str:
    """The key for a key or an id, among the stored posts and those that only a case still holds."""
    if connection.scalar(select(posts.c.key).where(posts.c.key == given)):
        return given
    same_id = (posts.c.post_id == given) & (posts.c.source == source if source is not None else True)
    sources = [source] if source is not None else connection.scalars(select(posts.c.source).distinct()).all()
    # A platform's key also finds a post whose id has expired, or was withheld.
    by_key = posts.c.key.in_([keys.platform_post(name, given) for name in sources if name])
    found = set(connection.scalars(select(posts.c.key).where(same_id | by_key)))
    first, *others = sorted(found or held_keys(connection, given, source)) or [None]
    if first is None:
        raise NotFound(
            f"no stored post has the id or key {given!r}; `sidestream inbox` lists those that wait"
        )
    if others:
        raise UserError(
            f"{1 + len(others)} posts have the id {given!r}; add --source, or give one's key: "
            + ", ".join([first, *others][:5])
        )
    return first
