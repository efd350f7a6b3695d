import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sidestream.config import Settings, UserError
from sidestream.services.store import engines, open_store
from sidestream.services.store.database import key_path
from sidestream.services.store.tables import metadata
from sidestream.streams.sink import Unavailable
from tests.fakes import ingest, post


def test_the_migrations_build_exactly_the_tables(store):
    with store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_processes_that_start_together_share_one_schema_and_key(empty_db_url):
    script = (
        "import sys; from sidestream.config import Settings\n"
        "from sidestream.services.store import Store, migrations; import alembic.command\n"
        "store = Store(Settings(db=sys.argv[1])); print(flush=True); input()\n"
        "with store.write() as connection: migrations.upgrade(connection)\n"
        "print(store.keys.fingerprint)"
    )
    command = [sys.executable, "-c", script, empty_db_url]
    both = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
        process.stdin.flush()
    first, second = (process.communicate(timeout=60)[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert first == second


def test_a_long_job_waits_for_a_lock_and_says_so(monkeypatch, caplog):
    monkeypatch.setattr(engines, "BUSY_TIMEOUT_S", 0)
    monkeypatch.setattr(engines, "QUIET_WAIT_S", 0.01)
    with open_store(Settings()) as hasty, open_store(Settings(), patient=True) as patient:
        other = sqlite3.connect(hasty.file, isolation_level=None, check_same_thread=False)
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unavailable, match="locked"):
            ingest(hasty, post())
        monkeypatch.setattr(engines.log, "filters", [lambda _: other.close() or True])  # ends once it is said
        assert ingest(patient, post()) == {"stored": 1}
    assert "locked by another process; waiting" in caplog.text


def test_a_newer_schema_is_refused(store):
    with store.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match=r"schema 9999.*install a newer"):
        open_store(store.settings)


def test_postgres_is_migrated_only_on_request(postgres_url):
    with pytest.raises(UserError, match="sidestream db upgrade"):
        open_store(Settings(db=postgres_url))


@pytest.mark.parametrize(
    ("content", "message"), [(None, "is not at"), ("ab" * 32, "is not the pseudonym key"), ("x", "not a key")]
)
def test_a_missing_wrong_or_damaged_key_is_an_error(store, content, message):
    assert store.keys.fingerprint
    path = key_path(store.settings)
    assert path.stat().st_mode & 0o077 == 0
    path.unlink()
    if content:
        path.write_text(content)
    with open_store(store.settings) as again, pytest.raises(UserError, match=message):
        _ = again.keys


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("posts.db", "must be a URL"),
        ("mysql://user:hunter2@localhost/x", "not supported"),
        ("sqlite://", "needs a file"),
        ("sqlite:///no/such/folder.db", "unable to open"),
        ("sqlite:///notes.txt", "not a database"),
    ],
)
def test_an_unusable_database_is_named_in_one_line(url, message):
    Path("notes.txt").write_text("not a database at all\n" * 20)
    with pytest.raises(UserError, match=message) as error:
        open_store(Settings(db=url))
    assert "hunter2" not in str(error.value) and "\n" not in str(error.value)
