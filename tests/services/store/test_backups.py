import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from sidestream.config import Settings
from sidestream.models.bundle import BUNDLED
from sidestream.services.erasure import backups
from sidestream.services.store import open_store, tables
from sidestream.services.store.database import key_path
from sidestream.streams.events import Deletion
from tests.fakes import ingest, post, rows, snapshot


@pytest.fixture
def filled(store):
    ingest(store, post(1), post(2, author="bo"), post(3, author="cy"))
    return store


@pytest.fixture
def elsewhere(request, store):
    """An empty database of the store's kind, whose key file is not there yet."""
    if store.file:
        yield Settings(db="sqlite:///restored.db", key_file=Path("restored.key"))
        return
    postgres = request.getfixturevalue("postgres")
    postgres.execute("CREATE DATABASE restored")
    yield Settings(db=postgres.url("restored"), key_file=Path("restored.key"))
    postgres.execute("DROP DATABASE restored WITH (FORCE)")


@pytest.fixture
def restore(cli, elsewhere, monkeypatch):
    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("SIDESTREAM_KEY_FILE", str(elsewhere.key_file))
            return cli("restore", *arguments, "--db", elsewhere.db)

    return run


def test_a_backup_restores_the_rows_and_the_key(filled, db_url, cli, restore, elsewhere):
    assert cli("backup", "saved", "--db", db_url).code == 0
    assert Path("saved").stat().st_mode & 0o077 == 0
    assert restore("saved").code == 0
    assert elsewhere.key_file.stat().st_mode & 0o077 == 0
    with open_store(elsewhere) as restored:
        assert snapshot(restored) == snapshot(filled)
        assert ingest(restored, post(1)) == {"duplicate": 1}


@pytest.mark.parametrize("later", [["saved", "--erasures-only"], ["newer"]])
def test_what_was_erased_after_a_backup_stays_erased(later, filled, db_url, cli, restore, elsewhere):
    cli("backup", "saved", "--db", db_url)
    ingest(filled, post(4))
    ingest(filled, Deletion(source="bluesky", id="4"), Deletion(source="bluesky", id="3"))
    cli("forget", "--author", "bo", "--yes", "--db", db_url)
    assert cli("backup", *later, "--db", db_url).code == 0

    assert restore("saved", "--erasures-from", later[0], "--json").records[0]["erased"] == 2
    with open_store(elsewhere) as restored:
        assert snapshot(restored) == snapshot(filled)
        assert rows(restored, tables.tombstones) == rows(filled, tables.tombstones)
        assert ingest(restored, post(2, author="bo"), post(4)) == {"erased": 2}


def test_nothing_is_overwritten_and_a_damaged_backup_is_refused(filled, db_url, cli, restore, elsewhere):
    before = snapshot(filled), key_path(filled.settings).read_text()
    cli("backup", "saved", "--db", db_url)
    assert "is not empty" in cli("backup", "saved", "--db", db_url).err
    assert "is not empty" in cli("restore", "saved", "--db", db_url).err
    assert "is not a backup" in restore("absent").err
    elsewhere.key_file.write_text("0" * 64)
    assert "is another key" in restore("saved").err
    elsewhere.key_file.unlink()

    shutil.copytree("saved", "cut")
    (dump,) = Path("cut").glob("database.*")
    dump.write_bytes(dump.read_bytes()[: dump.stat().st_size // 2])
    assert restore("cut").code == 2
    Path("cut/erasures.json").unlink()
    assert "is not a whole backup" in restore("cut").err
    assert restore("saved").code == 0  # no failure left anything in the way
    assert (snapshot(filled), key_path(filled.settings).read_text()) == before


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", ["_load", "_erase_again"])
def test_a_restore_that_is_cut_short_is_unusable_until_run_again(
    step, filled, db_url, cli, restore, elsewhere
):
    cli("backup", "saved", "--db", db_url)
    cli("forget", "--author", "bo", "--yes", "--db", db_url)
    cli("backup", "newer", "--db", db_url)
    with patch.object(backups, step, side_effect=Killed), pytest.raises(Killed):
        restore("saved", "--erasures-from", "newer")
    for command in (["status"], ["export"], ["db", "upgrade"], ["backup", "third"]):
        refused = cli(*command, "--db", elsewhere.db)
        assert (refused.code, refused.out) == (2, "") and "restore` again" in refused.err

    assert restore("saved", "--json").records[0]["erased"] == 1  # it remembers the later erasures
    with open_store(elsewhere) as restored:
        assert snapshot(restored) == snapshot(filled)
    assert "is not empty" in restore("saved").err
    assert not list(Path().glob("*.restoring*"))


def test_rolling_a_model_back_restores_its_rows(cli):
    """The new model is the bundled tagger with a threshold that nothing reaches."""
    description = shutil.copytree(BUNDLED / "spans", Path("new/spans")) / "model.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"threshold": 2.0}))
    Path("posts.jsonl").write_text('{"id": 1, "text": "Zoloft gave me a terrible headache and nausea"}\n')
    cli("replay", "posts.jsonl")
    with open_store(Settings()) as store:
        original = snapshot(store)
        assert cli("reprocess", "--models", "new", "--json").records[0]["posts"] == 1
        assert snapshot(store)["findings"] != original["findings"]
        assert cli("reprocess", "--json").records[0]["posts"] == 1
        assert snapshot(store) == original
