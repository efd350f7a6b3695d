"""An open database: transactions, errors that tell an outage from a bad record, and the pseudonym key."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Self

from sqlalchemy import Connection, exc, inspect, select

from ...config import Settings, UserError
from ...streams.identity import Keys, load_keys
from ...streams.sink import Unavailable
from . import migrations
from .engines import make_engine, parse_url, upsert
from .tables import properties

RESTORING = "unfinished_restore"
"""A table that exists only from the start of a restore to its end."""

_KEY_FINGERPRINT = "key_fingerprint"
_CHECKPOINT_WAIT_S = 1.0


class Refused(Exception):
    """The database will not hold one of the values. Sending it again cannot help."""


def key_path(settings: Settings) -> Path:
    url = parse_url(settings.db)
    beside_database = url.get_backend_name() == "sqlite"
    return settings.key_file or Path(f"{url.database}.key" if beside_database else "sidestream.key")


class Store:
    """A database, which threads may share. `open_store` gives one whose schema has been checked."""

    def __init__(self, settings: Settings, *, patient: bool = False) -> None:
        url = parse_url(settings.db)
        self.settings = settings
        self.name = url.set(drivername=url.get_backend_name(), query={}).render_as_string(hide_password=True)
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.stop = Event()
        """Once it is set, a `patient` store gives up on a lock too."""
        self.engine = make_engine(url, (lambda: not self.stop.is_set()) if patient else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that blocks no writer. Raises Unavailable in an outage."""
        with self._plain_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction, committed unless the block raises. Raises Unavailable or Refused."""
        with self.read() as connection, connection.execution_options(writes=True).begin():
            yield connection

    @cached_property
    def keys(self) -> Keys:
        """The pseudonym key, created on first use. Raises UserError if it is not this database's."""
        with self.write() as connection:
            self.check_key(connection)
            keys = load_keys(key_path(self.settings))
            upsert(connection, properties, [{"name": _KEY_FINGERPRINT, "value": keys.fingerprint}])
            self.check_key(connection)  # another process may have recorded its own first
        return keys

    def check_key(self, connection: Connection) -> None:
        """Raises UserError if the database has a pseudonym key, and the key file is not it."""
        path = key_path(self.settings)
        remedy = "restore the original, or point SIDESTREAM_KEY_FILE at it"
        recorded = connection.scalar(select(properties.c.value).where(properties.c.name == _KEY_FINGERPRINT))
        if recorded and not path.exists():
            raise UserError(f"the pseudonym key of {self.name} is not at {path}; {remedy}")
        if recorded and recorded != load_keys(path).fingerprint:
            raise UserError(f"{path} is not the pseudonym key of {self.name}; {remedy}")

    def scrub(self, *, rebuild: bool = False) -> bool:
        """Drop the copies of deleted rows from SQLite's log. False means that a reader is in the way.

        `rebuild` first rewrites the whole file, which also drops the fragments that SQLite can leave
        behind when it moves rows between pages. PostgreSQL's own vacuum does this work there.
        """
        if self.file is None:
            return True
        with closing(sqlite3.connect(self.file, timeout=_CHECKPOINT_WAIT_S, isolation_level=None)) as raw:
            try:
                if rebuild:
                    raw.execute("VACUUM")
                busy, _, _ = raw.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            except sqlite3.OperationalError:
                return False
        return not busy

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError:
            raise Unavailable(f"cannot use {self.name}: every connection is busy") from None
        except exc.DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
            # Class 54 is a value past one of PostgreSQL's limits.
            if isinstance(error, exc.DataError | exc.IntegrityError) or state.startswith("54"):
                raise Refused(type(error.orig).__name__) from None
            cause = str(error.orig).partition("\n")[0]
            if state == "SQLITE_ERROR":  # a mistake in a statement, which no wait will mend
                raise
            if isinstance(error, exc.OperationalError | exc.InterfaceError) or state == "25006":  # read-only
                raise Unavailable(f"cannot use {self.name}: {cause}") from None
            if state in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "42501"):  # the last is a missing privilege
                raise UserError(f"cannot use {self.name}: {cause}") from None
            raise


def refuse_half_restored(store: Store, connection: Connection) -> None:
    if inspect(connection).has_table(RESTORING):
        raise UserError(
            f"the restore into {store.name} did not finish, so it may hold posts that were erased;"
            " run `sidestream restore` again"
        )


def open_store(settings: Settings, *, create: bool = True, patient: bool = False) -> Store:
    """Open the database. SQLite is migrated here; PostgreSQL needs `sidestream db upgrade`.

    Commands that only read pass `create=False`, so that a mistyped path is an error. Long jobs are
    `patient`: they wait for another writer, and say so, where others give up with Unavailable.
    """
    store = Store(settings, patient=patient)
    try:
        if store.file and not create and not store.file.exists():
            raise UserError(
                f"there is no database at {store.file}; run `sidestream replay FILE`, or give --db"
            )
        with store.read() as connection:
            refuse_half_restored(store, connection)
            version = migrations.current_version(connection)
        if version != migrations.latest_version():
            migrations.refuse_unknown(version)
            if store.file is None:
                raise UserError(f"{store.name} needs a newer schema; run `sidestream db upgrade`")
            with store.write() as connection:
                migrations.upgrade(connection)
            store.scrub(rebuild=version is not None)  # gives back the room of what was rewritten
    except BaseException:
        store.close()
        raise
    return store
