"""Connecting to SQLite or PostgreSQL, and the few statements that differ between them."""

import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import count, islice
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
from sqlalchemy import (
    JSON,
    URL,
    ColumnElement,
    Connection,
    Date,
    Engine,
    LargeBinary,
    Table,
    Text,
    any_,
    column,
    create_engine,
    event,
    func,
    literal,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, OperationalError

from ...config import UserError
from .tables.base import Time

log = logging.getLogger(__name__)
T = TypeVar("T")

BUSY_TIMEOUT_S = 30
QUIET_WAIT_S = 3.0
_WAITS_A_WARNING = 20
_JSON_VALUE = column("value", Text)
_WRITERS_LOCK = (0x51DE, 1)
_MOST_KEY_LOCKS = 512  # PostgreSQL's table of locks is small and shared


def parse_url(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        # The value is left out, because it may hold a password.
        raise UserError("the database must be a URL: sqlite:///FILE or postgresql://USER@HOST/NAME") from None
    backend = parsed.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise UserError(f"{backend!r} databases are not supported; use sqlite or postgresql")
    if parsed.database in (None, "", ":memory:"):
        raise UserError("a SQLite database needs a file, as in sqlite:///sidestream.db")
    return parsed.set(drivername="sqlite")


def make_engine(url: URL, keep_waiting: Callable[[], bool] | None = None) -> Engine:
    """SQLite waits for a lock while `keep_waiting()`, or else for BUSY_TIMEOUT_S. PostgreSQL always waits."""
    common: dict[str, Any] = {
        "hide_parameters": True,  # errors are logged, and parameters hold posts
        "json_serializer": lambda value: msgspec.json.encode(value).decode(),
        "json_deserializer": msgspec.json.decode,
    }
    if url.get_backend_name() == "postgresql":
        defaults = {"connect_timeout": "10", "keepalives_idle": "30", "client_encoding": "utf8"}
        arguments = {name: value for name, value in defaults.items() if name not in url.query}
        engine = create_engine(url, pool_pre_ping=True, connect_args=arguments, **common)
        event.listen(engine, "connect", _prepare_postgres)
        return engine
    # Many short waits in place of a long one, because Ctrl-C is not heard during one.
    timeout = QUIET_WAIT_S if keep_waiting else BUSY_TIMEOUT_S
    engine = create_engine(url, connect_args={"timeout": timeout, "isolation_level": None}, **common)
    steps: dict[str, Callable[..., None]] = {
        "connect": partial(_prepare_sqlite, timeout),
        "begin": _begin_sqlite,
    }
    for name, step in steps.items():
        event.listen(engine, name, _patiently(step, url, keep_waiting) if keep_waiting else step)
    return engine


def _prepare_postgres(connection: Any, _record: object) -> None:
    connection.execute("SET TIME ZONE 'UTC'")
    connection.execute("SET jit = off")  # compiling a page's query takes longer than running it
    connection.commit()


def _prepare_sqlite(timeout: float, connection: sqlite3.Connection, _record: object) -> None:
    # Switching to WAL ignores the busy timeout, so two first runs would otherwise fail each other.
    deadline = time.monotonic() + timeout
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    for pragma in (
        "synchronous = FULL",
        "secure_delete = ON",
        "cache_size = -32000",
        "wal_autocheckpoint = 8000",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes its lock first: upgrading a read lock fails at once instead of waiting.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _patiently(step: Callable[..., None], url: URL, keep_waiting: Callable[[], bool]) -> Callable[..., None]:
    def repeat(*arguments: Any) -> None:
        for attempt in count():
            try:
                step(*arguments)
                return
            except (OperationalError, sqlite3.OperationalError) as error:
                name = getattr(getattr(error, "orig", error), "sqlite_errorname", "")
                if not (name.startswith("SQLITE_BUSY") and keep_waiting()):
                    raise
                if attempt % _WAITS_A_WARNING == 0:
                    log.warning("%s is locked by another process; waiting for it", url.database)

    return repeat


def lock_posts(connection: Connection, keys: Collection[str] | None) -> None:
    """Keep other writers away from these posts, or from all (None), until the transaction ends.

    Call it once, before any other write. Locks are taken in one order, so writers cannot deadlock.
    On SQLite a writing transaction is alone already.
    """
    if connection.dialect.name != "postgresql":
        return
    if keys is None or len(keys) > _MOST_KEY_LOCKS:
        connection.execute(text(f"SELECT pg_advisory_xact_lock{_WRITERS_LOCK}"))
        return
    connection.execute(text(f"SELECT pg_advisory_xact_lock_shared{_WRITERS_LOCK}"))
    connection.execute(
        text(
            "SELECT count(pg_advisory_xact_lock(id)) FROM (SELECT DISTINCT hashtextextended(key, 0) AS id"
            " FROM unnest(CAST(:keys AS text[])) AS key ORDER BY id) AS ordered"
        ),
        {"keys": list(keys)},
    )


def insert_into(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return postgresql.insert(table) if connection.dialect.name == "postgresql" else sqlite.insert(table)


def upsert(
    connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]], update: Sequence[str] = ()
) -> None:
    """Insert rows; where one exists, set only the `update` columns. Key order prevents deadlocks."""
    names = [column.name for column in table.primary_key]
    by_key = {tuple(row[name] for name in names): row for row in rows}
    if not by_key:
        return
    insert = insert_into(connection, table)
    statement = (
        insert.on_conflict_do_update(index_elements=names, set_={n: insert.excluded[n] for n in update})
        if update
        else insert.on_conflict_do_nothing()
    )
    connection.execute(statement, [by_key[key] for key in sorted(by_key)])


def insert_rows(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], *, if_new: bool = False
) -> None:
    """Insert rows that all name the same columns. SQLAlchemy's own way costs more than the database does."""
    if not rows:
        return
    dialect = connection.dialect
    names = ", ".join(f'"{name}"' for name in rows[0])
    conflict = " ON CONFLICT DO NOTHING" * if_new
    if dialect.name != "sqlite":  # one statement with one parameter, where psycopg would send one a row
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table.name}, %s)"
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) {source}{conflict}", (_as_json(table, rows),)
        )
        return
    columns: list[Iterable[Any]] = []
    for name in rows[0]:
        kind, values = table.c[name].type, map(itemgetter(name), rows)
        if isinstance(kind, Time | Date | JSON) and (
            bind := kind.dialect_impl(dialect).bind_processor(dialect)
        ):
            values = map(bind if isinstance(kind, JSON) else cache(bind), values)
        columns.append(values)
    statement = f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(columns))}){conflict}"
    connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def _as_json(table: Table, rows: Sequence[Mapping[str, Any]]) -> str:
    for name in rows[0]:
        if isinstance(table.c[name].type, LargeBinary):
            rows = [{**row, name: row[name] and f"\\x{row[name].hex()}"} for row in rows]
    return msgspec.json.encode(rows).decode()


def among(connection: Connection, column: ColumnElement[str], values: Iterable[str]) -> ColumnElement[bool]:
    """`IN` for any number of texts. They go as one parameter, which is far cheaper than one for each."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), postgresql.ARRAY(Text)))
    return column.in_(select(_JSON_VALUE).select_from(func.json_each(literal(list(values), JSON))))


def chunks(values: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Split values into lists short enough for an IN clause. No values give no list."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk
