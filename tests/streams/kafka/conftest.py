import pytest

from sidestream.config import Settings, load_settings
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import Store, migrations, open_store
from tests.workers import FIRST_PART, SECOND_PART, everything


@pytest.fixture(scope="session")
def key_file(tmp_path_factory):
    return tmp_path_factory.mktemp("key") / "sidestream.key"


@pytest.fixture(scope="session")
def undisturbed(key_file):
    """The rows that the embedded runner leaves in SQLite, with the bundled models."""
    with open_store(Settings(db=f"sqlite:///{key_file.with_name('plain.db')}", key_file=key_file)) as store:
        EmbeddedRun(store, "test")([*FIRST_PART, *SECOND_PART])
        found = everything(store)
    assert len(found["posts"]) == 58
    assert all(
        found[name] for name in ("findings", "tombstones", "dead_letters", "gaps", "sources", "hidden")
    )
    return found


@pytest.fixture
def use_database(monkeypatch, key_file):
    """Migrate a database, and make it that of this test and its processes."""
    opened = []

    def use(url):
        monkeypatch.setenv("SIDESTREAM_DB", url)
        monkeypatch.setenv("SIDESTREAM_KEY_FILE", str(key_file))
        monkeypatch.setenv("SIDESTREAM_BATCH_SIZE", "8")
        opened.append(Store(load_settings()))
        with opened[-1].write() as connection:
            migrations.upgrade(connection)
        return opened[-1]

    yield use
    for store in opened:
        store.close()


@pytest.fixture
def database(use_database, postgres_url):
    return use_database(postgres_url)
