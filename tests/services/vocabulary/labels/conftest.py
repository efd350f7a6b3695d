import pytest

from sidestream.config import Settings
from sidestream.services.store import open_store


@pytest.fixture
def lite():
    """The default database, for what does not depend on the kind."""
    with open_store(Settings()) as store:
        yield store
