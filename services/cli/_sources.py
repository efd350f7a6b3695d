"""A platform's name as people type it, for `forget` and `export`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..store import Store


def stored_source(store: "Store", typed: str | None) -> str | None:
    """The name under which a source's posts are stored: "Twitter" is `x`, unless posts say "twitter"."""
    from sqlalchemy import select

    from ...streams.archives.columns import PLATFORMS
    from ..store.tables import posts

    if not typed:
        return typed
    with store.read() as connection:
        stored = sorted(connection.scalars(select(posts.c.source).distinct()))
    name = typed.strip().lower()
    alike = (source for source in stored if source.lower() == name)
    return typed if typed in stored else next(alike, PLATFORMS.get(name, typed))
