"""A backup is a folder: the database, its pseudonym key, and the erasures, which can be newer."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import URL, Column, Connection, LargeBinary, MetaData, Table, insert, select, update

from ...config import Settings, UserError
from ...config.files import replacing, write_whole
from ...streams.identity import load_keys
from ...streams.messages import Removal, Visibility
from ..cases import erasing
from ..store import migrations
from ..store.database import RESTORING, Store, key_path
from ..store.engines import chunks, lock_posts
from ..store.erasure import apply_removals
from ..store.hiding import apply_visibilities
from ..store.tables import account_states, tombstones

KEY = "sidestream.key"
ERASURES = "erasures.json"
"""Written last, so a backup that was cut short has none and is refused."""


class Erasures(Struct):
    key_fingerprint: str
    removals: list[Removal]
    permanent: list[str]
    accounts: list[Visibility] = []


_unfinished = Table(RESTORING, MetaData(), Column("erasures", LargeBinary, nullable=False))


def back_up(store: Store, folder: Path) -> int:
    """Write a consistent copy that only its owner can read, and return the number of erasures."""
    _ = store.keys  # raises unless the key file is this database's
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise UserError(f"{folder} is not empty; give each backup a new folder")
        folder.chmod(0o700)
    except OSError as error:
        raise UserError(f"cannot write a backup in {folder}: {error.strerror}") from None
    dump = _dump_in(folder, store)
    try:
        _copy_key(key_path(store.settings), folder / KEY)
        if store.file:
            _copy_sqlite(store.file, dump)
        else:
            _run("pg_dump", store.engine.url, "--format=custom", f"--file={dump}")
        return _write_erasures(store, folder)
    except BaseException:  # leave the folder empty, so that the same command can be run again
        _remove_sqlite(dump)
        (folder / KEY).unlink(missing_ok=True)
        raise


def update_erasures(store: Store, folder: Path) -> int:
    """Replace a backup's erasures with the database's present ones, and return their number."""
    _read_erasures(folder, store.keys.fingerprint)
    return _write_erasures(store, folder)


def restore(settings: Settings, folder: Path, later: Path | None = None) -> int:
    """Fill an empty database, and return how many of the backup's posts the erasures removed.

    Everything is checked before anything is written. A restore that is cut short leaves a database that
    nothing will open, until it is run again.
    """
    if not (folder / KEY).is_file():
        raise UserError(f"{folder} is not a backup: it has no {KEY}")
    fingerprint = load_keys(folder / KEY).fingerprint
    erasures = [_read_erasures(source, fingerprint) for source in (folder, later) if source]
    key_file = key_path(settings)
    if key_file.exists() and load_keys(key_file).fingerprint != fingerprint:
        raise UserError(f"{key_file} is another key; move it away, or set SIDESTREAM_KEY_FILE to a new path")
    with Store(settings) as store:
        dump = _dump_in(folder, store)
        if not dump.is_file():
            raise UserError(
                f"{folder} has no {dump.name}; restore it into the kind of database that it came from"
            )
        erasures = _begin(store, erasures)
        if not key_file.exists():
            _copy_key(folder / KEY, key_file)
        _load(store, dump, erasures)
        erased = _erase_again(store, erasures)
        with store.write() as connection:
            _unfinished.drop(connection)
        return erased


def _begin(store: Store, erasures: list[Erasures]) -> list[Erasures]:
    """Leave the database empty but for the mark that makes it unusable, and return the erasures to apply.

    The mark holds them, so that a second run applies the first's too, even if it is not told of them.
    """
    with store.write() as connection:
        found = MetaData()
        found.reflect(connection)
        if found.tables and RESTORING not in found.tables:
            raise UserError(f"{store.name} is not empty; restore into a new database with --db")
        if found.tables:
            earlier = connection.execute(select(_unfinished.c.erasures)).scalar_one()
            erasures = erasures + [
                one
                for one in msgspec.json.decode(earlier, type=list[Erasures])
                if one not in erasures and one.key_fingerprint == erasures[0].key_fingerprint
            ]
        found.drop_all(connection)
        _mark(connection, erasures)
    return erasures


def _mark(connection: Connection, erasures: list[Erasures]) -> None:
    _unfinished.create(connection)
    connection.execute(insert(_unfinished).values(erasures=msgspec.json.encode(erasures)))


def _load(store: Store, dump: Path, erasures: list[Erasures]) -> None:
    """Copy the dump in, in one transaction that keeps the mark."""
    if store.file is None:
        options = "--no-owner", "--no-acl", "--single-transaction"
        _run("pg_restore", store.engine.url, *options, str(dump.resolve()))
        return
    # SQLite's copy replaces every table, so the mark goes into a draft first.
    store.close()
    draft = store.file.with_name(f"{store.file.name}.restoring")
    _remove_sqlite(draft)  # of a run that was killed
    try:
        _copy_sqlite(dump, draft)
        url = store.engine.url.set(database=str(draft)).render_as_string()
        with Store(store.settings.model_copy(update={"db": url})) as copy, copy.write() as connection:
            _mark(connection, erasures)
        _copy_sqlite(draft, store.file)
    finally:
        _remove_sqlite(draft)


def _erase_again(store: Store, lists: list[Erasures]) -> int:
    with store.write() as connection:
        migrations.upgrade(connection)
        lock_posts(connection, None)
        removals = [removal for erasures in lists for removal in erasures.removals]
        erased = apply_removals(connection, removals, datetime.now(UTC))
        # A post that was stored and erased after the backup matches nothing here, yet a replay may bring it.
        for chunk in chunks(key for erasures in lists for key in erasures.permanent):
            connection.execute(update(tombstones).where(tombstones.c.key.in_(chunk)).values(permanent=True))
        cases = erasing.erase_again(connection)
        states = [state for erasures in lists for state in erasures.accounts]
        apply_visibilities(connection, states, datetime.now(UTC))
    store.scrub(rebuild=bool(erased.posts or erased.dead_letters or cases))
    return erased.posts


def _write_erasures(store: Store, folder: Path) -> int:
    erasures = Erasures(store.keys.fingerprint, [], [])
    with store.read() as connection:
        for row in connection.execute(select(tombstones), execution_options={"yield_per": 10_000}):
            erasures.removals.append(
                Removal(key=row.key, kind=row.kind, reason=row.reason, revised_at=row.revised_at)
            )
            if row.permanent:
                erasures.permanent.append(row.key)
        for row in connection.execute(select(account_states)):
            erasures.accounts.append(Visibility(author=row.author, hidden=row.hidden, at=row.changed_at))
    write_whole(folder / ERASURES, msgspec.json.encode(erasures))
    return len(erasures.removals)


def _read_erasures(folder: Path, fingerprint: str) -> Erasures:
    try:
        erasures = msgspec.json.decode((folder / ERASURES).read_bytes(), type=Erasures)
    except (OSError, msgspec.DecodeError):
        raise UserError(f"{folder} is not a whole backup: its {ERASURES} is missing or damaged") from None
    if erasures.key_fingerprint != fingerprint:
        raise UserError(f"the erasures in {folder} belong to a database with another key")
    return erasures


def _dump_in(folder: Path, store: Store) -> Path:
    return folder / ("database.sqlite" if store.file else "database.pgdump")


def _copy_key(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(source.read_bytes())


def _remove_sqlite(file: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
            if original.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise UserError(f"{source} is damaged")
            original.backup(copy)
    except sqlite3.Error as error:
        raise UserError(f"cannot copy {source} to {target}: {error}") from None


def _run(name: str, url: URL, *arguments: str) -> None:
    program = shutil.which(name)
    if program is None:
        raise UserError(f"this needs {name} on the PATH; install Debian's postgresql-client, or the like")
    # The password goes in a variable, because anybody can read a command line.
    public = URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    variables = os.environ | ({"PGPASSWORD": str(url.password)} if url.password else {})
    command = [program, "--no-password", f"--dbname={public.render_as_string()}", *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"{name} failed: {' '.join(done.stderr.split())[:300]}")
