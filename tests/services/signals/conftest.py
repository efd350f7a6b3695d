import pytest

from sidestream.config import Settings
from sidestream.services.store import open_store
from tests.services.signals.scenes import Scene


@pytest.fixture
def lite():
    """The default database, for what does not depend on the kind."""
    with open_store(Settings()) as store:
        yield store


@pytest.fixture
def scene():
    """Fifty ordinary days of three drugs."""
    return Scene().usual(range(50))
