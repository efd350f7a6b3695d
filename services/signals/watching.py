"""The watchlist that serious alerts follow. It is kept in the database, so that every process agrees."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec
from sqlalchemy import Connection, select

from ...config import UserError
from ...config.watchlist import Watchlist, load_watchlist
from ..store import Store
from ..store.counted import queue_stored
from ..store.engines import chunks, lock_posts, upsert
from ..store.tables import post_flags, properties

_PROPERTY = "alert_watchlist"
_ALL_DRUGS = "{}"

_files_seen: WeakKeyDictionary[Store, tuple[int, int]] = WeakKeyDictionary()


def follow_watchlist(store: Store, *, even_if_missing: bool = False) -> None:
    """Adopt the file if it has changed, and then queue every serious post.

    A missing file means all drugs only where posts are taken in: a reader may just be in another folder.
    """
    path = store.settings.watchlist
    if path.exists():
        status = path.stat()
        if _files_seen.get(store) == (stamp := (status.st_mtime_ns, status.st_size)):
            return
        _files_seen[store] = stamp
    elif not (_files_seen.pop(store, None) or even_if_missing):
        return
    try:
        listed = msgspec.json.encode(load_watchlist(path)).decode()
    except UserError:  # intake says what is wrong with it, and also keeps to the last good one
        return
    with store.read() as connection:
        if _stored(connection) == listed:
            return
    with store.write() as connection:
        lock_posts(connection, None)
        upsert(connection, properties, [{"name": _PROPERTY, "value": listed}], ["value"])
        serious = select(post_flags.c.post_key).where(post_flags.c.kind == "serious").distinct()
        for keys in chunks(connection.scalars(serious).all()):
            queue_stored(connection, keys)


def read_watches(connection: Connection, models: Path | None) -> Callable[[str], bool]:
    """Whether a drug, by its generic name, is watched."""
    return _watches(_stored(connection), models)


def _stored(connection: Connection) -> str:
    return connection.scalar(select(properties.c.value).where(properties.c.name == _PROPERTY)) or _ALL_DRUGS


@lru_cache(maxsize=1)
def _watches(listed: str, models: Path | None) -> Callable[[str], bool]:
    from ...models.drugs import DrugFinder

    try:
        return DrugFinder(msgspec.json.decode(listed, type=Watchlist), models).watches
    except UserError:  # it names an unknown drug, which must not silence the others
        return lambda _: True
