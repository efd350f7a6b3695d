import pytest

from sidestream.config import Settings
from sidestream.models.bundle import model_folder
from sidestream.models.networks.pieces import load_pieces
from sidestream.models.normaliser import Normaliser
from sidestream.streams import Annotator


@pytest.fixture(scope="session")
def pieces():
    return load_pieces(model_folder("pieces"))


@pytest.fixture(scope="session")
def normaliser():
    return Normaliser(Settings(device="cpu"))


@pytest.fixture(scope="session")
def annotator():
    return Annotator(Settings(device="cpu"))
