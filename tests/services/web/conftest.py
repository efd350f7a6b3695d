import time

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from sidestream.config import Settings
from sidestream.services.review import decisions
from sidestream.services.store import open_store
from sidestream.services.web.app import create_app
from tests import browsing
from tests.fakes import fake_stages
from tests.servers import missing

expect.set_options(timeout=30_000)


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


@pytest.fixture(scope="module")
def browser():
    if not browsing.CHROMIUM:
        missing("Chromium (Debian: apt-get install chromium)")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def site(sqlite):
    with browsing.serving(sqlite, fake_stages) as address:
        yield address


@pytest.fixture
def tab(browser, site):
    with browsing.watched_tab(browser, site) as page:
        yield page


@pytest.fixture
def phone(browser, site):
    with browsing.watched_tab(browser, site, **browsing.PHONE) as page:
        yield page


@pytest.fixture
def slow(monkeypatch):
    """The server takes 400 ms over each decision."""
    decide = decisions.decide

    def slowly(*arguments):
        time.sleep(0.4)
        return decide(*arguments)

    monkeypatch.setattr(decisions, "decide", slowly)
