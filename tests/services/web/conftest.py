import pytest
from fastapi.testclient import TestClient

from sidestream.config import Settings
from sidestream.services.store import open_store
from sidestream.services.web.app import create_app
from tests.fakes import fake_stages


@pytest.fixture
def client_of():
    """A client of a store's site, by default on this machine."""

    def make(store, host="localhost", address="127.0.0.1"):
        app = create_app(store, fake_stages)
        return TestClient(app, base_url=f"http://{host}", client=(address, 1), follow_redirects=False)

    return make


@pytest.fixture
def sqlite():
    """The default database, for what is the same on both kinds."""
    with open_store(Settings(port=0)) as store:
        yield store
